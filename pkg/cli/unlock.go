package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/eksfix/eksfix/internal/engine"
	"github.com/eksfix/eksfix/internal/progress"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/checks"
	"github.com/eksfix/eksfix/pkg/state"
)

const (
	lockCheck    = "helm-pending"
	idlePollTime = 2 * time.Second
)

type unlockOptions struct {
	write                    writeFlags
	options                  state.Options
	waitIdle, ignoreNotFound bool
}

func (a *app) unlockCommand() *cobra.Command {
	var o unlockOptions
	cmd := &cobra.Command{
		Use:   "unlock RELEASE",
		Short: "Free a release that a dead Helm left pending",
		Long: `Free a release that a dead Helm left pending, so that the next deploy can run.

The default remedy edits only Helm's record, and can be undone. An operation
that may still be running is refused. A release that is not locked is left alone.`,
		Example: a.examples(`
# See the plan, then apply it
eksfix unlock web -n shop --dry-run
eksfix unlock web -n shop

# In a pipeline, before helm upgrade --install
eksfix unlock web -n shop --wait-idle --ignore-not-found --yes`),
		Args: argCount(1, 1), ValidArgsFunction: a.completeRelease,
		RunE: func(cmd *cobra.Command, args []string) error { return a.unlock(cmd.Context(), o, args[0]) },
	}
	o.write.add(cmd)
	acceptAWSFlags(cmd)
	addStaleAfterFlag(cmd, &o.options)
	addRemedyFlags(cmd, &o.options)
	completeFlag(cmd, "remedy", func(context.Context, []string) []string { return a.remedyNames([]string{lockCheck}) })
	cmd.Flags().BoolVar(&o.waitIdle, "wait-idle", false, "Wait until a running operation ends or goes stale, up to --timeout")
	cmd.Flags().BoolVar(&o.ignoreNotFound, "ignore-not-found", false, "Succeed if the release does not exist, as before a first deploy")
	return cmd
}

func (a *app) unlock(ctx context.Context, o unlockOptions, name string) error {
	if err := errors.Join(checkReleaseName(name), a.checkRemedyFlags(o.options)); err != nil {
		return err
	}
	selected, _ := a.selectChecks([]string{lockCheck})
	e, connection, err := a.connect(o.options)
	if err != nil {
		return err
	}
	scope := state.Scope{Namespace: connection.Namespace, Release: name}
	look := func(ctx context.Context) (*engine.Report, error) {
		return a.look(ctx, e, selected, scope, o.write.output)
	}
	scanned, err := look(ctx)
	if err != nil {
		return err
	}
	existed := len(scanned.Findings) > 0
	if o.waitIdle && o.write.dryRun == "none" {
		if scanned, err = a.waitIdle(ctx, scanned, look, &o.write.Timeout); err != nil {
			return err
		}
	}

	id := fmt.Sprintf("%s/%s/%s", lockCheck, scope.Namespace, name)
	var ifNothing string
	if len(scanned.Findings) == 0 && completeness(scanned) == exitOK {
		if ifNothing, err = notLocked(ctx, e, scanned.State, id, o.ignoreNotFound || existed); err != nil {
			return err
		}
	}
	return a.repair(ctx, e, scanned, engine.Selection{IDs: []string{id}}, &o.write, ifNothing)
}

// waitIdle scans until the operation ends or goes stale, and takes the time from the budget.
// If time runs out it returns the last scan, whose plan is then refused.
func (a *app) waitIdle(ctx context.Context, scanned *engine.Report, look func(context.Context) (*engine.Report, error), budget *time.Duration) (*engine.Report, error) {
	deadline := time.Now().Add(*budget)
	defer func() { *budget = time.Until(deadline) }()
	defer progress.Start(ctx, "Waiting")()
	// The scans in between are no news.
	quiet := progress.With(ctx, progress.New(nil, 0))
	for slices.ContainsFunc(scanned.Findings, func(f checks.Finding) bool { return f.Severity == checks.Info }) && time.Now().Before(deadline) {
		progress.Say(ctx, "%s. Waiting until it ends or goes stale.", scanned.Findings[0].Summary)
		select {
		case <-ctx.Done():
			return scanned, nil
		case <-time.After(min(idlePollTime, time.Until(deadline))):
		}
		var err error
		if scanned, err = look(quiet); err != nil {
			return nil, err
		}
	}
	return scanned, nil
}

// notLocked says how a release without a lock stands, or fails if there is no such release.
func notLocked(ctx context.Context, e *engine.Engine, st *state.State, id string, mayBeAbsent bool) (string, error) {
	absent := text.Sentence(fmt.Sprintf("there is no %s", st.Scope))
	if release, found := indexed(st, st.Scope); found {
		latest := release.Latest()
		return fmt.Sprintf("Release %s is not locked; its latest revision is %d.", release, latest.Revision), nil
	}
	if mayBeAbsent {
		return absent, nil
	}
	if change := e.Repaired(ctx, id); change != "" {
		return fmt.Sprintf("%s Change %s unlocked it.", absent, change), nil
	}
	return "", missingRelease(ctx, e.Clients, st.Scope)
}
