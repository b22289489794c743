package sources

import (
	"context"
	"slices"

	"helm.sh/helm/v3/pkg/release"

	"github.com/eksfix/eksfix/internal/helmrecord"
	"github.com/eksfix/eksfix/internal/kubeapi"
	"github.com/eksfix/eksfix/pkg/state"
)

// HelmRecords decodes the records that matter in every release: the latest,
// any labelled deployed, and any that something besides Helm has written to.
var HelmRecords = &state.Source[[]DecodedRelease]{
	Name:        "helm-records",
	Needs:       []state.Input{HelmIndex},
	Uses:        []state.Input{APIs},
	Permissions: helmrecord.Permissions("get"),
	Fetch: fromKube(func(ctx context.Context, kube *state.Kube, st *state.State) ([]DecodedRelease, error) {
		served, _ := APIs.Get(st)
		return decodeReleases(ctx, revisionReader{kube, served}, HelmIndex.Value(st)), nil
	}),
}

// DecodedRelease is a release and those of its records that were decoded, oldest first.
type DecodedRelease struct {
	Release
	Decoded []Revision `json:"decoded"`
}

// InForce returns the revisions that Helm acts on, oldest first: the deployed
// one for an upgrade, the latest for an uninstall. An uninstalled release has none.
func (r DecodedRelease) InForce() []Revision {
	return slices.DeleteFunc(slices.Clone(r.Decoded), func(revision Revision) bool {
		return revision.Status == release.StatusUninstalled || revision.Name != r.Latest().Name && revision.Status != release.StatusDeployed
	})
}

// Baseline is the revision that the next deploy is compared with, or nil if that is a first install.
func (r DecodedRelease) Baseline() (baseline *Revision) {
	for _, revision := range r.InForce() {
		if baseline == nil || revision.Status == release.StatusDeployed {
			baseline = &revision
		}
	}
	return baseline
}

func decodeScope(ctx context.Context, clients state.Clients, served Served, scope state.Scope) ([]DecodedRelease, error) {
	releases, err := ListReleases(ctx, clients, scope)
	if err != nil {
		return nil, err
	}
	kube, err := clients.Kube(ctx)
	return decodeReleases(ctx, revisionReader{kube, served}, releases), err
}

func decodeReleases(ctx context.Context, reader revisionReader, releases []Release) []DecodedRelease {
	return kubeapi.Each(releases, func(r Release) DecodedRelease {
		decoded := DecodedRelease{Release: r}
		for _, header := range r.History {
			if header.Touched || header.Label == release.StatusDeployed || header.Name == r.Latest().Name {
				if revision := reader.read(ctx, header, reader.addLists); !revision.Gone {
					decoded.Decoded = append(decoded.Decoded, revision)
				}
			}
		}
		return decoded
	})
}
