package state

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object names a Kubernetes object.
type Object struct {
	Group   string `json:"group,omitempty"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
	// Resource is the plural in the object's URL; empty if the server does not serve the kind.
	Resource  string `json:"resource,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// ID is KIND.GROUP/[NAMESPACE/]NAME, the same in every API version.
func (o Object) ID() string {
	kind := strings.TrimSuffix(o.Kind+"."+o.Group, ".")
	if o.Namespace == "" {
		return kind + "/" + o.Name
	}
	return kind + "/" + o.Namespace + "/" + o.Name
}

func (o Object) String() string { return o.Kind + " " + path.Join(o.Namespace, o.Name) }

// GroupVersionResource locates the object for a dynamic client.
func (o Object) GroupVersionResource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: o.Group, Version: o.Version, Resource: o.Resource}
}

// APIVersion is the object's apiVersion field.
func (o Object) APIVersion() string { return path.Join(o.Group, o.Version) }
