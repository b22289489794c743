package checks

import (
	_ "embed"
	"fmt"
	"slices"

	asgtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/remedies"
	"github.com/eksfix/eksfix/pkg/state"
)

//go:embed asg_suspended.md
var asgSuspendedRunbook string

var asgSuspended = Check{
	ID: "asg-suspended", Title: "A group whose Launch or Terminate process was left suspended", Runbook: asgSuspendedRunbook,
	Signatures: suspendedSignatures,
	Remedies:   []string{"resume"}, Needs: []state.Input{sources.Groups}, Uses: []state.Input{sources.Nodegroups},
	Run: func(st *state.State) (findings []Finding, err error) {
		for _, group := range sources.Groups.Value(st) {
			if processes := where(group.Suspended, func(p string) bool { return p == "Launch" || p == "Terminate" }); len(processes) > 0 && !group.Deleting {
				findings = append(findings, suspendedGroup(st, group, processes))
			}
		}
		return findings, nil
	},
}

func suspendedGroup(st *state.State, group sources.Group, processes []string) Finding {
	serving, parked := len(group.Serving()), len(group.In(asgtypes.LifecycleStateStandby))
	f := Finding{
		Subject: group.Name, Severity: Warning, Summary: fmt.Sprintf("Group %s has %s suspended", group.Name, text.List(processes)),
		Evidence: []string{fmt.Sprintf("It wants %d, and has %d in service and %d in Standby.", group.Size.Desired, serving, parked)},
		Remedies: []remedies.Plan{remedies.Resume(group, processes)},
	}
	if slices.Contains(processes, "Launch") {
		f.Evidence, f.Blocks = append(f.Evidence, "It cannot add or replace an instance, or take one out of Standby."), append(f.Blocks, suspensionLink(group.Name))
		if serving < int(group.Size.Desired) {
			f.Severity = Error
		}
	}
	if slices.Contains(processes, "Terminate") {
		f.Evidence, f.Blocks = append(f.Evidence, "It cannot shrink, or remove an unhealthy instance."), append(f.Blocks, terminationLink(group.Name))
		if serving > int(group.Size.Desired) || parked > 0 {
			f.Severity = Error
		}
	}
	if nodegroupBusy(st, group.Nodegroup) {
		f.Evidence = append(f.Evidence, fmt.Sprintf("EKS is changing nodegroup %s, and may be waiting on this.", group.Nodegroup))
	}
	return f
}

// terminationLink stands for a group's suspended Terminate process.
func terminationLink(group string) Link { return Link("termination/" + group) }
