package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/eksfix/eksfix/internal/journal"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/checks"
	"github.com/eksfix/eksfix/pkg/remedies"
)

// Outcome is how a repair ended.
type Outcome string

// The outcomes of a repair.
const (
	Planned    Outcome = "planned"
	Fixed      Outcome = "fixed"
	Started    Outcome = "started"
	Unresolved Outcome = "unresolved"
	Refused    Outcome = "refused"
	Failed     Outcome = "failed"
	// Unneeded means that the finding went away by other means. It is not listed among the results.
	Unneeded Outcome = "unneeded"
)

// Result is what came of one repair.
type Result struct {
	Finding   string
	Remedy    string
	Outcome   Outcome
	JournalID string
	Message   string
	// Done and NotDone describe the plan's steps.
	Done, NotDone []string
	// Undoable means that the journal entry has something to take back.
	Undoable bool
}

// Fixes is what came of a fix.
type Fixes struct {
	Results []Result
	Left    []Left
}

// session is one run of a command that writes.
type session struct {
	*Engine
	consent  Consent
	operator Operator
	// budget is what is left of the timeout.
	budget time.Duration
	wrote  bool
}

func (e *Engine) newSession(consent Consent, operator Operator) *session {
	return &session{Engine: e, consent: consent, operator: operator, budget: consent.Timeout}
}

// Fix shows the plans for the selected findings, gets consent, and applies
// them, root causes first. After each it runs the finding's check again.
func (e *Engine) Fix(ctx context.Context, report *Report, selection Selection, consent Consent, operator Operator) Fixes {
	s := e.newSession(consent, operator)
	repairs, left := e.choose(report, selection)
	for i, l := range left {
		// A finished repair may leave a finding that no longer offers it.
		if change := e.applied(ctx, l.Finding.ID(), e.Options.Remedy); l.NeedsChoice && change != "" && l.Finding.Severity != checks.Error {
			left[i] = Left{Finding: l.Finding, Why: fmt.Sprintf("change %s has applied %s already", change, e.Options.Remedy)}
		}
	}
	fixes := Fixes{Left: left}

	allowed := 0
	for _, repair := range repairs {
		operator.ShowPlan(repair)
		if consent.guard(repair.Plan, operator) == "" {
			allowed++
		}
	}
	var unconfirmed string
	if allowed > 0 && consent.DryRun == NoDryRun {
		unconfirmed = consent.confirm(ctx, operator, allowed)
	}

	// stopped maps a finding to the repair whose failure holds it up.
	stopped := map[string]string{}
	for _, finding := range report.Findings {
		for _, cause := range finding.CausedBy {
			if stopped[cause] != "" {
				stopped[finding.ID()] = stopped[cause]
			}
		}
		i := slices.IndexFunc(repairs, func(r Repair) bool { return r.Finding.ID() == finding.ID() })
		if i < 0 {
			continue
		}
		result := s.repair(ctx, report, repairs[i], unconfirmed, stopped[finding.ID()])
		result.Finding, result.Remedy = finding.ID(), repairs[i].Plan.Name
		operator.ShowResult(result)
		if result.Outcome != Unneeded {
			fixes.Results = append(fixes.Results, result)
		}
		if result.Outcome == Refused || result.Outcome == Failed || result.Outcome == Unresolved {
			stopped[finding.ID()] = finding.ID()
		}
		if result.Outcome == Fixed {
			// A repair can end its own cause, as instances back in service end a group's failing launches.
			fixes.Left = slices.DeleteFunc(fixes.Left, func(l Left) bool {
				return slices.Contains(finding.CausedBy, l.Finding.ID()) && s.gone(ctx, report, l.Finding)
			})
		}
	}
	return fixes
}

func (s *session) gone(ctx context.Context, report *Report, finding checks.Finding) bool {
	_, remains, err := s.recheck(ctx, report, finding)
	return err == nil && !remains
}

func refused(reason string) Result { return Result{Outcome: Refused, Message: reason} }

func (s *session) repair(ctx context.Context, report *Report, repair Repair, unconfirmed, stoppedBy string) Result {
	switch reason := s.consent.guard(repair.Plan, s.operator); {
	case reason != "":
		return refused(reason)
	case unconfirmed != "":
		return refused(unconfirmed)
	case stoppedBy != "":
		return refused(fmt.Sprintf("Its cause, %s, was not repaired.", stoppedBy))
	case s.consent.DryRun != NoDryRun:
		return s.rehearse(ctx, repair.Plan.Steps)
	case ctx.Err() != nil:
		return refused("Interrupted.")
	}
	if s.wrote {
		if stop := s.replan(ctx, report, &repair); stop != nil {
			return *stop
		}
	}
	if reason := s.consent.confirmLosses(ctx, s.operator, repair.Plan); reason != "" {
		return refused(reason)
	}

	entry := journal.NewEntry(s.Clients.Identity(ctx), repair.Finding.ID(), repair.Plan.Name)
	result := s.apply(ctx, repair.Plan.Steps, &repairLog{s.Journal, entry})
	if len(entry.Steps) > 0 {
		result.JournalID, result.Undoable = entry.ID, entry.Undoable()
	}
	if result.Outcome == Fixed && repair.Plan.Background {
		result.Outcome, result.Message = Started, "It finishes in the background. Scan again to see how it goes."
		if result.JournalID == "" {
			result.Message = "It was under way already, so nothing was changed."
		}
	}
	return s.verify(context.WithoutCancel(ctx), report, repair, result)
}

// replan makes the plan afresh, since an earlier repair may have changed it. It returns a result if the repair ends here.
func (s *session) replan(ctx context.Context, report *Report, repair *Repair) *Result {
	fresh, found, err := s.recheck(ctx, report, repair.Finding)
	if err != nil {
		return &Result{Outcome: Failed, Message: "Could not look again before repairing: " + text.Sentence(err.Error())}
	}
	if !found {
		return &Result{Outcome: Unneeded, Message: "It went away after an earlier repair."}
	}
	plan, offered := pickPlan(fresh, s.Options.Remedy)
	if !offered || plan.Name != repair.Plan.Name {
		return new(refused(fmt.Sprintf("After the earlier repair, %s is no longer the remedy for it. Run the command again for a fresh plan.", repair.Plan.Name)))
	}
	changed := !slices.Equal(effects(plan), effects(repair.Plan))
	if *repair = (Repair{fresh, plan}); changed {
		s.operator.ShowPlan(*repair)
	}
	reason := s.consent.guard(plan, s.operator)
	if reason == "" && changed {
		reason = s.consent.confirm(ctx, s.operator, 1)
	}
	if reason != "" {
		return new(refused(reason))
	}
	return nil
}

// effects is what a user agrees to in a plan.
func effects(plan remedies.Plan) []string {
	return slices.Concat(describe(plan.Steps), plan.Deletes)
}

// verify runs the check again: a repair counts as fixed only when its finding is gone, or blocks nothing any more.
func (s *session) verify(ctx context.Context, report *Report, repair Repair, result Result) Result {
	if result.Outcome == Failed || result.Outcome == Started {
		return result
	}
	fresh, remains, err := s.recheck(ctx, report, repair.Finding)
	// A note about the same subject blocks nothing, and has nothing left to repair.
	remains = remains && (fresh.Severity != checks.Info || len(fresh.Remedies) > 0 || repair.Finding.Severity == checks.Error)
	_, stillOffered := pickPlan(fresh, repair.Plan.Name)
	switch wrote := result.JournalID != ""; {
	case err == nil && !remains && !wrote:
		return Result{Outcome: Unneeded, Message: "Someone else repaired it meanwhile."}
	case result.Outcome != Fixed:
	case err != nil:
		result.Outcome, result.Message = Unresolved, "Every step ran, but the check could not look again: "+text.Sentence(err.Error())
	case remains && fresh.Severity != checks.Error && (repair.Plan.LeavesWarning || !stillOffered && repair.Finding.Severity == checks.Error):
		result.Message = "Nothing is blocked any more. What remains: " + text.Sentence(fresh.Summary)
	case remains:
		result.Outcome, result.Message = Unresolved, "Every step ran, but the finding remains: "+text.Sentence(fresh.Summary)
	}
	return result
}
