package checks

import (
	_ "embed"
	"fmt"
	"slices"

	"helm.sh/helm/v3/pkg/release"

	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/remedies"
	"github.com/eksfix/eksfix/pkg/state"
)

//go:embed helm_pending.md
var helmPendingRunbook string

var helmPending = Check{
	ID:         "helm-pending",
	Title:      "A release locked by an install, upgrade, rollback or uninstall that never finished",
	Runbook:    helmPendingRunbook,
	Signatures: helmPendingSignatures,
	Remedies:   []string{"mark-failed", "delete-record", "rollback", "uninstall"},
	Needs:      []state.Input{sources.HelmTroubles},
	ScopeOf:    releaseScope,
	Run:        runHelmPending,
	Preflight: &Check{Needs: []state.Input{sources.HelmTroubles}, Run: func(st *state.State) ([]Finding, error) {
		findings, err := runHelmPending(st)
		for i := range findings {
			// Live or not, the lock stops a deploy.
			if f := &findings[i]; f.Severity == Info {
				f.Severity, f.Remedies = Error, nil
				f.Advice = []string{"Wait for it to end or go stale:\n  " + st.Shell.Eksfix(f.Scope.Namespace, "unlock", f.Scope.Release, "--wait-idle")}
			}
		}
		return findings, err
	}},
}

func runHelmPending(st *state.State) (findings []Finding, err error) {
	troubles := sources.HelmTroubles.Value(st)
	for _, t := range troubles {
		if sources.Locked(t.Current.Status) {
			findings = append(findings, lockedRelease(t, st))
		}
	}
	return findings, unreadLatest(troubles, st)
}

func lockedRelease(t sources.Trouble, st *state.State) Finding {
	current := t.Current
	life := judgeLife(t, st)
	cause := explainTrouble(t, st)
	finding := Finding{
		Subject:   t.String(),
		Scope:     t.Scope(),
		Severity:  Error,
		Summary:   fmt.Sprintf("Release %s is locked: revision %d is stuck in %s", t.Name, current.Revision, current.Status),
		Evidence:  slices.Concat(life.evidence, cause.evidence),
		Remedies:  slices.Concat(remedies.Unlock(t), remedies.HelmActions(t, st)),
		Blocks:    []Link{ReleaseLink(t.Namespace, t.Name)},
		BlockedBy: cause.links,
	}
	if current.Status == release.StatusUninstalling {
		finding.BlockedBy = append(finding.BlockedBy, removedAPILink(t.ReleaseName))
	}
	if current.Label != current.Status {
		finding.Evidence = append(finding.Evidence, fmt.Sprintf("Its status label says %q, but Helm goes by the record's content, so the lock holds.", current.Label))
	}
	if life.live {
		finding.Severity = Info
		finding.Summary = fmt.Sprintf("Release %s is busy: revision %d is %s, and may still be running", t.Name, current.Revision, current.Status)
	} else {
		finding.Advice = lockAdvice(t)
	}
	for i := range finding.Remedies {
		plan := &finding.Remedies[i]
		plan.Refusals = append(plan.Refusals, life.refusals()...)
		if plan.Name != "uninstall" && plan.Name != "rollback" {
			plan.Warnings = append(plan.Warnings, cause.standing...)
		}
	}
	return finding
}

func lockAdvice(t sources.Trouble) (advice []string) {
	if t.Current.Status == release.StatusUninstalling {
		advice = append(advice, "Someone was removing this release. Finish that with the uninstall remedy, or keep what survives with mark-failed.")
	}
	if t.Flux != nil && !t.Flux.Suspended {
		advice = append(advice, fmt.Sprintf("Flux manages this release. Afterwards, have it reconcile HelmRelease %s/%s.", t.Flux.Namespace, t.Flux.Name))
	}
	if len(t.Removed) > 0 {
		advice = append(advice, fmt.Sprintf("The server no longer serves the API of %s, which also blocks Helm.", text.Few(text.Strings(t.Removed))))
	}
	return advice
}
