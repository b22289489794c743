package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eksfix/eksfix/internal/engine"
	"github.com/eksfix/eksfix/internal/report"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/state"
)

type fixOptions struct {
	scope   scopeFlags
	ignore  []string
	write   writeFlags
	options state.Options
	from    string
}

func (a *app) fixCommand() *cobra.Command {
	var o fixOptions
	cmd := &cobra.Command{
		Use:   "fix [CHECK|FINDING...]",
		Short: "Plan repairs, confirm, apply them and check again",
		Long: `Plan repairs, confirm, apply them and check again, root causes first.

Without a finding id, only the default remedies of errors are applied. Any
other remedy needs both the finding's id and --remedy.`,
		Example: a.examples(`
# See what would be repaired
eksfix fix --dry-run

# Roll one failed release back
eksfix fix helm-failed/shop/web --remedy rollback`),
		ValidArgsFunction: a.completeChecks,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.fix(cmd.Context(), o, args) },
	}
	o.scope.add(cmd)
	addIgnoreFlag(cmd, &o.ignore)
	o.write.add(cmd)
	addStaleAfterFlag(cmd, &o.options)
	addRemedyFlags(cmd, &o.options)
	completeFlag(cmd, "remedy", func(_ context.Context, args []string) []string { return a.remedyNames(args) })
	addFromFlag(cmd, &o.from)
	cmd.Flags().StringVar(&o.options.ToVersion, "to-version", "", "With --remedy upgrade-nodegroup: the Kubernetes version (default: the control plane's)")
	cmd.Flags().StringArrayVar(&o.options.SkipResources, "skip-resource", nil, "With --remedy continue-rollback: a resource to leave as it is (repeatable)")
	a.settings.AddAWSFlags(cmd.Flags())
	return cmd
}

func (a *app) fix(ctx context.Context, o fixOptions, args []string) error {
	if err := a.checkRemedyFlags(o.options); err != nil {
		return err
	}
	switch {
	case o.from != "" && o.write.dryRun != "client":
		return errors.New("a snapshot can only be planned from. Add --dry-run, or drop --from to repair the cluster")
	case o.from != "" && (o.options.Remedy == "rollback" || o.options.Remedy == "uninstall"):
		return fmt.Errorf("a snapshot lacks the live objects that the plan of %s must list. Drop --from, and keep --dry-run", o.options.Remedy)
	}
	var selection engine.Selection
	var names []string
	for _, arg := range args {
		name, subject, _ := strings.Cut(arg, "/")
		if names = append(names, name); subject == "" {
			selection.Checks = append(selection.Checks, name)
		} else {
			selection.IDs = append(selection.IDs, arg)
		}
	}
	if len(args) == 0 {
		selection.Checks = a.checkIDs()
	}
	selected, err := a.selectChecks(names)
	if err != nil {
		return err
	}
	e, err := a.open(o.options, o.from)
	if err != nil {
		return err
	}
	scope, err := a.narrow(o.scope.scope(a), selection)
	if err != nil {
		return err
	}
	scanned, err := a.look(ctx, e, selected, scope, o.write.output)
	if err != nil {
		return err
	}
	for _, id := range selection.IDs {
		if err := a.checkNamed(ctx, e, scanned, id); err != nil {
			return err
		}
	}
	scanned.Ignore(matchesAny(o.ignore))
	return a.repair(ctx, e, scanned, selection, &o.write, "No finding to repair in "+scope.String()+".")
}

func (a *app) scopeOf(id string) state.Scope {
	name, subject, _ := strings.Cut(id, "/")
	if check, _ := a.check(name); check.ScopeOf != nil {
		return check.ScopeOf(subject)
	}
	return state.Scope{}
}

// narrow fits the scope to findings that are named by id, so that an id works
// wherever it is pasted, and needs no more rights than it must.
func (a *app) narrow(given state.Scope, selection engine.Selection) (state.Scope, error) {
	narrowed := given
	for i, id := range selection.IDs {
		scope := a.scopeOf(id)
		outside := given.Namespace != "" && scope.Namespace != "" && scope.Namespace != given.Namespace
		// Under Helm a namespace is always set, typed or not.
		if outside && (!a.settings.UnderHelm || len(selection.Checks) > 0) {
			return given, fmt.Errorf("%s is not in namespace %s. Pass -A instead of -n", id, given.Namespace)
		}
		if scope == (state.Scope{}) {
			scope = given
		}
		switch {
		case i == 0:
			narrowed = scope
		case scope.Namespace != narrowed.Namespace:
			narrowed = state.Scope{}
		case scope != narrowed:
			narrowed.Release = ""
		}
	}
	if len(selection.Checks) > 0 {
		return given, nil
	}
	return narrowed, nil
}

// checkNamed tells a mistyped id from one whose fault is gone.
func (a *app) checkNamed(ctx context.Context, e *engine.Engine, scanned *engine.Report, id string) error {
	if _, found := scanned.Find(id); found || e.Repaired(ctx, id) != "" {
		return nil
	}
	name, subject, _ := strings.Cut(id, "/")
	if slices.ContainsFunc(scanned.With(engine.StatusError), func(run engine.CheckRun) bool { return run.ID == name }) {
		return nil
	}
	if scope := a.scopeOf(id); scope.Release != "" {
		if _, found := indexed(scanned.State, scope); !found {
			return missingRelease(ctx, e.Clients, scope)
		}
	}
	var subjects []string
	for _, finding := range scanned.Findings {
		if finding.Check == name {
			subjects = append(subjects, finding.Subject)
		}
	}
	if near := text.Nearest(subject, subjects); near != "" {
		return fmt.Errorf("there is no finding %s. Did you mean %s/%s?", id, name, near)
	}
	return nil
}

// repair is the part that fix and its thin fronts share.
func (a *app) repair(ctx context.Context, e *engine.Engine, scanned *engine.Report, selection engine.Selection, flags *writeFlags, ifNothing string) error {
	operator := a.newOperator(e.Clients, flags)
	fixes := e.Fix(ctx, scanned, selection, flags.consent(), operator)
	operator.Left(fixes.Left, scanned.State)
	selectedAny := slices.ContainsFunc(selection.IDs, func(id string) bool { _, found := scanned.Find(id); return found }) ||
		len(selection.Checks) > 0 && len(scanned.Findings) > 0
	if !selectedAny && completeness(scanned) == exitOK {
		operator.ShowResult(engine.Result{Outcome: engine.Unneeded, Message: ifNothing})
	}
	if scanned.Ignored > 0 {
		operator.Say(text.Count(scanned.Ignored, "finding") + " ignored.")
	}
	operator.Gaps(scanned)
	if flags.output != "text" {
		if err := report.NewDocument(scanned).With(fixes).Write(a.out, flags.output); err != nil {
			return err
		}
	}
	return fixExit(scanned, fixes)
}
