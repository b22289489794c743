package sources

import (
	"context"

	"helm.sh/helm/v3/pkg/release"

	"github.com/eksfix/eksfix/internal/kubeapi"
	"github.com/eksfix/eksfix/pkg/state"
)

// HelmRecords decodes the records that matter in every release: the latest,
// any labelled deployed, and any that something besides Helm has written to.
var HelmRecords = &state.Source[[]DecodedRelease]{
	Name:  "helm-records",
	Needs: []state.Input{HelmIndex},
	Fetch: fetchHelmRecords,
}

// DecodedRelease is a release and those of its records that were decoded, oldest first.
type DecodedRelease struct {
	Release
	Decoded []Revision `json:"decoded"`
}

func fetchHelmRecords(ctx context.Context, clients state.Clients, st *state.State) ([]DecodedRelease, error) {
	kube, err := clients.Kube(ctx)
	if err != nil {
		return nil, err
	}
	reader := revisionReader{kube: kube}
	return kubeapi.Each(HelmIndex.Value(st), func(r Release) DecodedRelease {
		decoded := DecodedRelease{Release: r}
		for _, header := range r.History {
			if header.Touched || header.Label == release.StatusDeployed || header.Name == r.Latest().Name {
				if revision := reader.read(ctx, header, never); !revision.Gone {
					decoded.Decoded = append(decoded.Decoded, revision)
				}
			}
		}
		return decoded
	}), nil
}
