// Package sources holds the built-in sources: the only code that reads
// Kubernetes and AWS for a diagnosis.
package sources

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/eksfix/eksfix/pkg/state"
)

// APIs is what the server serves.
var APIs = &state.Source[Served]{Name: "apis", Fetch: fetchAPIs}

// Served lists the server's kinds by group, each group's preferred version first.
type Served struct {
	Groups map[string][]ServedKind `json:"groups"`
	// Broken are the groups whose discovery failed, so that nothing is known of them.
	Broken []string `json:"broken,omitempty"`
}

// ServedKind is one kind in one version.
type ServedKind struct {
	Version    string `json:"version"`
	Kind       string `json:"kind"`
	Resource   string `json:"resource"`
	Namespaced bool   `json:"namespaced,omitempty"`
}

func fetchAPIs(ctx context.Context, clients state.Clients, _ *state.State) (Served, error) {
	kube, err := clients.Kube(ctx)
	if err != nil {
		return Served{}, err
	}
	_, lists, err := kube.Typed.Discovery().ServerGroupsAndResources()
	failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partial {
		return Served{}, err
	}
	served := Served{Groups: map[string][]ServedKind{}}
	for version := range failed {
		served.Broken = append(served.Broken, version.Group)
	}
	slices.Sort(served.Broken)
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			continue
		}
		for _, resource := range list.APIResources {
			if !strings.Contains(resource.Name, "/") {
				served.Groups[version.Group] = append(served.Groups[version.Group],
					ServedKind{version.Version, resource.Kind, resource.Name, resource.Namespaced})
			}
		}
	}
	return served, nil
}

// Locate fills in an object's resource and namespace as Helm would for a
// release in that namespace.
func (s Served) Locate(object state.Object, namespace string) state.Object {
	object.Namespace = cmp.Or(object.Namespace, namespace)
	for _, kind := range s.Groups[object.Group] {
		if kind.Kind == object.Kind {
			object.Resource = kind.Resource
			if !kind.Namespaced {
				object.Namespace = ""
			}
			break
		}
	}
	return object
}

// Reachable returns the object in a version that the server serves, if there is one.
func (s Served) Reachable(object state.Object) (state.Object, bool) {
	for _, kind := range s.Groups[object.Group] {
		if kind.Kind == object.Kind {
			object.Version, object.Resource = kind.Version, kind.Resource
			return object, true
		}
	}
	return object, false
}

// Knows reports whether discovery gave a full answer for the group.
func (s Served) Knows(group string) bool {
	return s.Groups != nil && !slices.Contains(s.Broken, group)
}

// Removed reports whether the server certainly does not serve the object's kind in its version.
func (s Served) Removed(object state.Object) bool {
	return s.Knows(object.Group) && !slices.ContainsFunc(s.Groups[object.Group], func(kind ServedKind) bool {
		return kind.Kind == object.Kind && kind.Version == object.Version
	})
}
