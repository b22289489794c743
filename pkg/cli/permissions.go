package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksfix/eksfix/internal/permissions"
	"github.com/eksfix/eksfix/internal/report"
)

func (a *app) permissionsCommand() *cobra.Command {
	var output, only string
	cmd := &cobra.Command{
		Use:   "permissions [CHECK...]",
		Short: "Print the least ClusterRole and IAM policy, for reading and for repairing",
		Example: a.examples(`
# See all four documents
eksfix permissions

# Save the role for a pipeline that only unlocks
eksfix permissions helm-pending --only repair-role > role.yaml`),
		ValidArgsFunction: a.completeChecks,
		RunE:              func(_ *cobra.Command, args []string) error { return a.permissions(args, output, only) },
	}
	addOutputFlag(cmd, &output)
	addChoice(cmd, &only, "only", "", "Print one document, ready to apply", "all", "read-role", "read-policy", "repair-role", "repair-policy")
	return cmd
}

func (a *app) permissions(names []string, output, only string) error {
	selected, err := a.selectChecks(names)
	if err != nil {
		return err
	}
	document := permissions.Of(selected)
	if document.SchemaVersion = report.SchemaVersion; only == "all" && output != "text" {
		return report.Encode(a.out, output, document)
	}
	for _, access := range []struct {
		name string
		permissions.Rights
	}{{"read", document.Read}, {"repair", document.Repair}} {
		if only == "all" {
			fmt.Fprintf(a.out, "---\n# The ClusterRole to %[1]s (--only %[1]s-role)\n", access.name)
		}
		if only == "all" || only == access.name+"-role" {
			err = errors.Join(err, a.printRole(access.Rights, output))
		}
		if only == "all" {
			fmt.Fprintf(a.out, "---\n# The IAM policy to %[1]s (--only %[1]s-policy)\n", access.name)
		}
		if only == "all" || only == access.name+"-policy" {
			err = errors.Join(err, report.Encode(a.out, strings.Replace(output, "text", "json", 1), access.IAMPolicy))
		}
	}
	return err
}

func (a *app) printRole(rights permissions.Rights, output string) error {
	if output == "json" {
		return report.Encode(a.out, output, rights.ClusterRole)
	}
	for _, note := range rights.Notes {
		report.NewPage(a.out, 80).Comment(note)
	}
	return report.Encode(a.out, "yaml", rights.ClusterRole)
}
