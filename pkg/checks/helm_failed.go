package checks

import (
	_ "embed"
	"fmt"

	"helm.sh/helm/v3/pkg/release"

	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/pkg/remedies"
	"github.com/eksfix/eksfix/pkg/state"
)

//go:embed helm_failed.md
var helmFailedRunbook string

var helmFailed = Check{
	ID:         "helm-failed",
	Title:      "A release whose latest revision failed, and why",
	Runbook:    helmFailedRunbook,
	Signatures: helmFailedSignatures,
	Remedies:   []string{"rollback", "uninstall"},
	Needs:      []state.Input{sources.HelmTroubles},
	ScopeOf:    releaseScope,
	Run: func(st *state.State) (findings []Finding, err error) {
		troubles := sources.HelmTroubles.Value(st)
		for _, t := range troubles {
			if t.Current.Status == release.StatusFailed {
				findings = append(findings, failedRelease(t, st))
			}
		}
		return findings, unreadLatest(troubles, st)
	},
}

func failedRelease(t sources.Trouble, st *state.State) Finding {
	cause := explainTrouble(t, st)
	standing := "No revision is deployed."
	if t.Deployed != nil {
		standing = fmt.Sprintf("Revision %d is the last that deployed.", t.Deployed.Revision)
	}
	return Finding{
		Subject:   t.String(),
		Scope:     t.Scope(),
		Severity:  Warning,
		Summary:   fmt.Sprintf("Release %s failed at revision %d", t.Name, t.Current.Revision),
		Evidence:  append(cause.evidence, standing),
		Advice:    []string{"The release is not locked. Mend the cause, then deploy again with helm upgrade --install."},
		Remedies:  remedies.HelmActions(t, st),
		Blocks:    []Link{ReleaseLink(t.Namespace, t.Name)},
		BlockedBy: append(cause.links, failureLink(t.ReleaseName)),
	}
}
