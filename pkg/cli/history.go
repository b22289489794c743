package cli

import (
	"github.com/spf13/cobra"

	"github.com/eksfix/eksfix/internal/journal"
	"github.com/eksfix/eksfix/internal/report"
	"github.com/eksfix/eksfix/internal/text"
)

func (a *app) historyCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List what eksfix changed from this machine, newest first",
		Example: a.examples(`
# List the changes, then see each one's steps
eksfix history
eksfix history -o json`),
		Args: argCount(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.history(output) },
	}
	addOutputFlag(cmd, &output)
	return cmd
}

func (a *app) history(output string) error {
	entries, damaged, err := journal.Open().List()
	if err != nil {
		return err
	}
	changes := report.NewChanges(entries)
	switch {
	case output != "text":
		err = report.Encode(a.out, output, struct {
			SchemaVersion int             `json:"schemaVersion"`
			Entries       []report.Change `json:"entries"`
		}{report.SchemaVersion, changes})
	case len(changes) > 0:
		page(a.out).History(changes)
	case len(damaged) == 0:
		page(a.out).Say("The journal has no changes.")
	}
	for _, file := range damaged {
		page(a.errOut).Warn(text.Sentence(file.Err.Error()))
	}
	if err == nil && len(damaged) > 0 {
		return exitIncomplete
	}
	return err
}
