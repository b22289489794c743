package sources

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/eksfix/eksfix/internal/awsapi"
	"github.com/eksfix/eksfix/internal/kubeapi"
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

// readEach reads several things at a time, keeps their order, and leaves out those deleted meanwhile.
func readEach[In, Out any](items []In, read func(In) (Out, error)) (all []Out, err error) {
	type answer struct {
		value Out
		err   error
	}
	for _, a := range kubeapi.Each(items, func(item In) (a answer) {
		a.value, a.err = read(item)
		return a
	}) {
		switch {
		case awsapi.NotFound(a.err), apierrors.IsNotFound(a.err):
		case a.err != nil:
			return nil, a.err
		default:
			all = append(all, a.value)
		}
	}
	return all, nil
}

// describeEach is readEach in name order.
func describeEach[T any](names []string, describe func(string) (T, error)) ([]T, error) {
	return readEach(slices.Sorted(slices.Values(names)), describe)
}
