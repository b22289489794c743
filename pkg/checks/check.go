// Package checks defines a check and its findings, and holds the built-in checks.
package checks

import (
	"github.com/eksfix/eksfix/pkg/remedies"
	"github.com/eksfix/eksfix/pkg/state"
)

// A Check looks for one kind of fault.
type Check struct {
	// ID is the check's name, and the start of its findings' ids.
	ID string
	// Title says in one line what the check finds.
	Title string
	// Runbook is the check's manual, in Markdown.
	Runbook string
	// Remedies names every remedy that its findings can offer.
	Remedies []string
	// RemedyPermissions are what a custom check's remedies use. The built-in steps declare their own.
	RemedyPermissions []state.Permission
	// Signatures are the error messages that point to this check.
	Signatures []Signature
	// Needs are the sources without which the check cannot run.
	Needs []state.Input
	// Uses are the sources whose failure Run copes with.
	Uses []state.Input
	// ClusterWide marks a check that reads beyond one namespace. In a scan of
	// one namespace it is skipped if RBAC forbids that.
	ClusterWide bool
	// ScopeOf, if set, gives the smallest scope that finds the finding with that subject.
	ScopeOf func(subject string) state.Scope
	// Run must depend on the state alone: no client, no clock, no printing.
	// With an error, the findings stand but the check counts as incomplete.
	Run func(*state.State) ([]Finding, error)
	// Preflight, if set, gives the Needs, Uses, ClusterWide and Run that find what would stop one release's deploy.
	Preflight *Check
}

// Severity says how urgent a finding is.
type Severity string

// The severities.
const (
	// Error means that something is blocked now.
	Error Severity = "error"
	// Warning means that something went wrong, or will block later.
	Warning Severity = "warning"
	// Info means work in progress.
	Info Severity = "info"
)

// A Finding is one fault, with the evidence for it and the ways to repair it.
//
// In Evidence, Advice and a plan's texts, a line that starts with two spaces is
// a command or code, and is never wrapped.
type Finding struct {
	// Subject is the part of the id after the check's name.
	Subject  string
	Severity Severity
	Summary  string
	Evidence []string
	// Advice is what only a person can do.
	Advice   []string
	Remedies []remedies.Plan
	// Scope is the namespace or release concerned; zero for a cluster-wide fault.
	Scope state.Scope

	// Blocks and BlockedBy tie findings together: one is caused by another when
	// something in its BlockedBy is in the other's Blocks.
	Blocks, BlockedBy []Link

	// Check and CausedBy are filled in by eksfix.
	Check    string
	CausedBy []string
}

// ID names the finding in reports and on the command line.
func (f Finding) ID() string { return f.Check + "/" + f.Subject }

// Builtin returns the standard checks.
func Builtin() []Check {
	return []Check{
		helmPending,
		helmFailed,
		helmStorage,
		helmRemovedAPI,
		ownership,
		capacity,
		asgStandby, asgSuspended, lambdaConcurrency, nodegroupStack, stackFailed,
		webhook, pdb, terminating, addon,
	}
}
