package sources

import (
	"context"

	"github.com/eksfix/eksfix/pkg/state"
)

type fetch[T any] = func(context.Context, state.Clients, *state.State) (T, error)

// fromKube makes a Fetch of a function that reads Kubernetes.
func fromKube[T any](read func(context.Context, *state.Kube, *state.State) (T, error)) fetch[T] {
	return func(ctx context.Context, clients state.Clients, st *state.State) (none T, err error) {
		kube, err := clients.Kube(ctx)
		if err != nil {
			return none, err
		}
		return read(ctx, kube, st)
	}
}

// fromAWS makes a Fetch of a function that reads the AWS account.
func fromAWS[T any](read func(context.Context, *state.AWS, *state.State) (T, error)) fetch[T] {
	return func(ctx context.Context, clients state.Clients, st *state.State) (none T, err error) {
		access, err := clients.AWS(ctx)
		if err != nil {
			return none, err
		}
		return read(ctx, access, st)
	}
}

// fromEKS is fromAWS for a function that needs the EKS cluster to exist.
func fromEKS[T any](read func(context.Context, *state.AWS, *state.State) (T, error)) fetch[T] {
	return fromAWS(func(ctx context.Context, access *state.AWS, st *state.State) (none T, err error) {
		if access.Cluster == nil {
			return none, access.NoCluster
		}
		return read(ctx, access, st)
	})
}
