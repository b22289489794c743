// Package engine scans, applies repairs and checks again. The safety rules live here.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/eksfix/eksfix/internal/journal"
	"github.com/eksfix/eksfix/internal/progress"
	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/checks"
	"github.com/eksfix/eksfix/pkg/state"
)

// Clients can also tell which cluster they reach.
type Clients interface {
	state.Clients
	Identity(ctx context.Context) journal.Identity
}

// Engine works on one cluster.
type Engine struct {
	Clients Clients
	Options state.Options
	Journal journal.Journal
	// Deploy is the deploy in question, for preflight and adopt.
	Deploy *sources.Deploy

	snapshot *state.Snapshot
}

// Status is how a check ended.
type Status string

// The statuses of a check.
const (
	StatusOK       Status = "ok"
	StatusFindings Status = "findings"
	StatusSkipped  Status = "skipped"
	StatusError    Status = "error"
)

// CheckRun is one check's part in a scan.
type CheckRun struct {
	checks.Check
	Status Status
	Reason string
	// Partial means that the check ended in error but did look at something.
	Partial bool
	// Unreachable means that it ended in error for want of a connection.
	Unreachable bool
}

// Report is the result of a scan.
type Report struct {
	State    *state.State
	Checks   []CheckRun
	Findings []checks.Finding
	Ignored  int
	// Captured is set if the state came from a snapshot.
	Captured time.Time
}

// Scan collects what the checks need, and runs them. It writes nothing.
func (e *Engine) Scan(ctx context.Context, selected []checks.Check, scope state.Scope) *Report {
	if e.snapshot != nil {
		return e.replay(selected, scope)
	}
	defer progress.Start(ctx, "Reading "+scope.String())()
	st := &state.State{Scope: scope, Options: e.Options}
	sources.Planned.Set(st, e.Deploy)
	st.Collect(ctx, e.Clients, Inputs(selected)...)
	return Evaluate(st, selected)
}

// Inputs lists the sources that the checks name.
func Inputs(selected []checks.Check) (inputs []state.Input) {
	for _, check := range selected {
		inputs = slices.Concat(inputs, check.Needs, check.Uses)
	}
	return inputs
}

// Evaluate runs checks on a state that has been collected.
func Evaluate(st *state.State, selected []checks.Check) *Report {
	report := &Report{State: st}
	for _, check := range selected {
		run := CheckRun{Check: check, Status: StatusOK}
		err := st.Err(check.Needs...)
		if err == nil {
			var findings []checks.Finding
			findings, err = runCheck(check, st)
			if len(findings) > 0 {
				run.Status = StatusFindings
			}
			for _, finding := range findings {
				finding.Check = check.ID
				report.Findings = append(report.Findings, finding)
			}
			_, sourceFailed := errors.AsType[*state.Failure](err)
			run.Partial = len(findings) > 0 || !sourceFailed
		}
		if err != nil {
			run.Status, run.Reason = StatusError, text.Printable(err.Error())
			if failure, ok := errors.AsType[*state.Failure](err); ok {
				run.Unreachable = failure.Unreachable
				if failure.Skipped || failure.Forbidden && check.ClusterWide && st.Scope.Namespace != "" && !run.Partial {
					run.Status = StatusSkipped
				}
				if run.Status == StatusSkipped && failure.Forbidden {
					run.Reason = "you may not read beyond this namespace"
				}
			}
		}
		report.Checks = append(report.Checks, run)
	}
	report.Findings = checks.Arrange(report.Findings)
	return report
}

func runCheck(check checks.Check, st *state.State) (findings []checks.Finding, err error) {
	defer func() {
		if p := recover(); p != nil {
			findings, err = nil, &state.Failure{Message: fmt.Sprintf("the check crashed: %v. Please report this", p)}
		}
	}()
	return check.Run(st)
}

// Ignore drops the findings whose ids match, and counts them.
func (r *Report) Ignore(matches func(id string) bool) {
	kept := slices.DeleteFunc(slices.Clone(r.Findings), func(f checks.Finding) bool { return matches(f.ID()) })
	r.Ignored += len(r.Findings) - len(kept)
	r.Findings = checks.Arrange(kept)
}

// Find returns the finding with that id.
func (r *Report) Find(id string) (checks.Finding, bool) {
	i := slices.IndexFunc(r.Findings, func(f checks.Finding) bool { return f.ID() == id })
	if i < 0 {
		return checks.Finding{}, false
	}
	return r.Findings[i], true
}

// With returns the checks that ended with that status.
func (r *Report) With(status Status) []CheckRun {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(run CheckRun) bool { return run.Status != status })
}

// Blind reports whether checks failed and none looked at anything.
func (r *Report) Blind() bool {
	for _, run := range r.Checks {
		if run.Status == StatusOK || run.Status == StatusFindings || run.Status == StatusError && run.Partial {
			return false
		}
	}
	return len(r.With(StatusError)) > 0
}

// recheck runs one finding's check afresh, on as little of the cluster as will do.
func (e *Engine) recheck(ctx context.Context, first *Report, finding checks.Finding) (checks.Finding, bool, error) {
	i := slices.IndexFunc(first.Checks, func(run CheckRun) bool { return run.ID == finding.Check })
	report := e.Scan(ctx, []checks.Check{first.Checks[i].Check}, cmp.Or(finding.Scope, first.State.Scope))
	fresh, found := report.Find(finding.ID())
	if run := report.Checks[0]; !found && run.Status == StatusError {
		return fresh, false, errors.New(run.Reason)
	}
	return fresh, found, nil
}
