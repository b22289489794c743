package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eksfix/eksfix/internal/journal"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/checks"
	"github.com/eksfix/eksfix/pkg/remedies"
)

// UndoPlan names the plan that takes a change back. It is not itself journalled.
const UndoPlan = "undo"

// Undo takes one journal entry back: the one with that id, else the latest on
// this cluster that is not yet undone.
func (e *Engine) Undo(ctx context.Context, id string, consent Consent, operator Operator) (Result, error) {
	entry, err := e.entryToUndo(ctx, id)
	switch {
	case err != nil:
		return Result{}, err
	case entry == nil:
		return Result{Outcome: Unneeded, Message: "The journal has no change on this cluster that is not yet undone."}, nil
	case entry.Undone():
		return Result{Outcome: Unneeded, Message: fmt.Sprintf("Change %s is already undone.", entry.ID)}, nil
	}

	log := &undoLog{journal: e.Journal, entry: entry}
	plan := remedies.Plan{Name: UndoPlan, Summary: fmt.Sprintf("takes back %s, change %s", entry.Remedy, entry.ID)}
	for i, logged := range slices.Backward(entry.Steps) {
		switch {
		case logged.Undo == nil:
			plan.Warnings = append(plan.Warnings, "This step cannot be undone: "+logged.Description)
		case logged.State != journal.Undone:
			step, err := logged.Undo.Load()
			if err != nil {
				return Result{}, fmt.Errorf("cannot undo %s: %w", entry.ID, err)
			}
			plan.Steps, log.origin = append(plan.Steps, step), append(log.origin, i)
		}
	}
	result := e.newSession(consent, operator).undo(ctx, plan, log)
	result.Finding, result.Remedy, result.JournalID = entry.Finding, plan.Name, entry.ID
	return result, nil
}

func (s *session) undo(ctx context.Context, plan remedies.Plan, log *undoLog) Result {
	entry := log.entry
	if there := entry.Cluster; !there.Same(s.Clients.Identity(ctx)) {
		return refused(fmt.Sprintf("Change %s was made on another cluster: context %s, server %s. Choose that context to undo it.", entry.ID, there.Context, there.Server))
	}
	if len(plan.Steps) == 0 {
		return refused(fmt.Sprintf("Change %s, %s, cannot be undone. To undo an earlier one, name its id from:\n  %s history",
			entry.ID, entry.Remedy, s.Clients.Shell().Program()))
	}
	check, subject, _ := strings.Cut(entry.Finding, "/")
	s.operator.ShowPlan(Repair{checks.Finding{Check: check, Subject: subject}, plan})
	if result := s.rehearse(ctx, plan.Steps); result.Outcome != Planned || s.consent.DryRun != NoDryRun {
		return result
	}
	if reason := s.consent.confirm(ctx, s.operator, 1); reason != "" {
		return refused(reason)
	}
	return s.apply(ctx, plan.Steps, log)
}

func (e *Engine) entryToUndo(ctx context.Context, id string) (*journal.Entry, error) {
	entries, damaged, err := e.Journal.List()
	if err != nil {
		return nil, err
	}
	if id == "" {
		return e.latestEntry(ctx, entries, damaged)
	}
	var ids []string
	for _, entry := range entries {
		if ids = append(ids, entry.ID); entry.ID == id {
			return entry, nil
		}
	}
	if i := slices.IndexFunc(damaged, func(d journal.Damaged) bool { return d.ID == id }); i >= 0 {
		return nil, damaged[i].Err
	}
	return nil, fmt.Errorf("the journal has no change %q.%s List them with %s history", id, text.DidYouMean(id, ids), e.Clients.Shell().Program())
}

func (e *Engine) latestEntry(ctx context.Context, entries []*journal.Entry, damaged []journal.Damaged) (*journal.Entry, error) {
	here := e.Clients.Identity(ctx)
	latest := &journal.Entry{}
	if i := slices.IndexFunc(entries, func(entry *journal.Entry) bool { return !entry.Undone() && entry.Cluster.Same(here) }); i >= 0 {
		latest = entries[i]
	}
	// Ids sort by time. If a newer file is damaged, the user may mean that one.
	for _, d := range damaged {
		if d.ID > latest.ID {
			return nil, fmt.Errorf("%w, or name the change to undo", d.Err)
		}
	}
	if latest.ID == "" {
		return nil, nil
	}
	return latest, nil
}

// Repaired returns the id of a change, still in force, that this journal made to the finding on this cluster.
func (e *Engine) Repaired(ctx context.Context, finding string) string {
	return e.findChange(ctx, func(entry *journal.Entry) bool { return entry.Finding == finding })
}

// applied is Repaired for one remedy.
func (e *Engine) applied(ctx context.Context, finding, remedy string) string {
	return e.findChange(ctx, func(entry *journal.Entry) bool { return entry.Finding == finding && entry.Remedy == remedy })
}

func (e *Engine) findChange(ctx context.Context, matches func(*journal.Entry) bool) string {
	entries, _, _ := e.Journal.List()
	for _, entry := range entries {
		if matches(entry) && !entry.Undone() && entry.Cluster.Same(e.Clients.Identity(ctx)) {
			return entry.ID
		}
	}
	return ""
}
