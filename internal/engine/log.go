package engine

import (
	"github.com/eksfix/eksfix/internal/journal"
	"github.com/eksfix/eksfix/pkg/remedies"
)

// repairLog adds each write to a new entry.
type repairLog struct {
	journal journal.Journal
	entry   *journal.Entry
}

func (l *repairLog) intend(step remedies.Step, write *remedies.Write) (err error) {
	logged := journal.Step{Description: step.Describe(), State: journal.Intended}
	if write.Undo != nil {
		if logged.Undo, err = remedies.Save(write.Undo); err != nil {
			return err
		}
	}
	l.entry.Steps = append(l.entry.Steps, logged)
	if err := l.journal.Save(l.entry); err != nil {
		l.dropLast()
		return err
	}
	return nil
}

func (l *repairLog) retract() error {
	l.dropLast()
	return l.journal.Save(l.entry)
}

func (l *repairLog) dropLast() { l.entry.Steps = l.entry.Steps[:len(l.entry.Steps)-1] }

func (l *repairLog) done(_ int, wrote, last bool) error {
	if len(l.entry.Steps) == 0 {
		return nil
	}
	if l.entry.Finished = last; wrote {
		l.entry.Steps[len(l.entry.Steps)-1].State = journal.Done
	}
	return l.journal.Save(l.entry)
}

// undoLog ticks off the steps of an existing entry.
type undoLog struct {
	journal journal.Journal
	entry   *journal.Entry
	// origin gives, for each undo step, the index of the entry's step that it takes back.
	origin []int
}

// intend only proves that the journal can be written.
func (l *undoLog) intend(remedies.Step, *remedies.Write) error { return l.journal.Save(l.entry) }

func (l *undoLog) retract() error { return nil }

func (l *undoLog) done(i int, _, _ bool) error {
	l.entry.Steps[l.origin[i]].State = journal.Undone
	return l.journal.Save(l.entry)
}
