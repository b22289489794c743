// Package permissions works out the least rights that a set of checks needs.
package permissions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/eksfix/eksfix/internal/connect"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/checks"
	"github.com/eksfix/eksfix/pkg/remedies"
	"github.com/eksfix/eksfix/pkg/state"
)

// Document holds the rights for reading, and those for reading and repairing.
type Document struct {
	SchemaVersion int    `json:"schemaVersion"`
	Read          Rights `json:"read"`
	Repair        Rights `json:"repair"`
}

// Rights are the two sides of one kind of access.
type Rights struct {
	ClusterRole ClusterRole `json:"clusterRole"`
	IAMPolicy   Policy      `json:"iamPolicy"`
	// Notes are what to know before granting them, and what they leave out.
	Notes []string `json:"notes"`
}

// ClusterRole has only the fields that belong in a manifest.
type ClusterRole struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Rules []rbacv1.PolicyRule `json:"rules"`
}

// Policy is an IAM policy document.
type Policy struct {
	Version   string
	Statement []Statement
}

// Statement allows actions. Most of AWS's Describe and List actions take no narrower resource than "*".
type Statement struct {
	Effect   string
	Action   []string
	Resource string
}

// Of derives the rights from what the checks' sources, and their remedies' steps, declare.
func Of(selected []checks.Check) (d Document) {
	var read, repair []state.Permission
	var wide []string
	also := map[string][]string{}
	for _, check := range selected {
		inputs := slices.Concat(check.Needs, check.Uses)
		if form := check.Preflight; form != nil {
			inputs = slices.Concat(inputs, form.Needs, form.Uses)
		}
		own := state.PermissionsOf(inputs...)
		if read = append(read, own...); slices.ContainsFunc(own, func(p state.Permission) bool { return p.Resource == "*" }) {
			wide = append(wide, check.ID)
		}
		repair = append(repair, check.RemedyPermissions...)
		for _, remedy := range check.Remedies {
			rights := remedies.RightsOf(remedy)
			if repair = append(repair, rights.Permissions...); rights.Also != "" && !slices.Contains(also[rights.Also], remedy) {
				also[rights.Also] = append(also[rights.Also], remedy)
			}
		}
	}
	usesAWS := slices.ContainsFunc(read, func(p state.Permission) bool { return p.Action != "" })
	for _, p := range connect.Permissions {
		if p.Action == "" || usesAWS {
			read = append(read, p)
		}
	}
	notes := []string{}
	if slices.ContainsFunc(read, func(p state.Permission) bool { return p.Resource == "secrets" }) {
		notes = append(notes, "Helm keeps its records in Secrets, and RBAC cannot tell them from others: reading Helm's records means being able to read every Secret in scope. Bind the role in one namespace where that will do.")
	}
	if len(wide) > 0 {
		notes = append(notes, fmt.Sprintf("The rule for * serves %s, whose objects can be of any kind. Name the other checks to get a role without it.", text.List(wide)))
	}
	d.Read = rightsOf("eksfix-read", read, slices.Clone(notes))
	for _, what := range slices.Sorted(maps.Keys(also)) {
		notes = append(notes, fmt.Sprintf("Not included, for %s: %s.", text.List(also[what]), what))
	}
	d.Repair = rightsOf("eksfix-repair", append(read, repair...), notes)
	return d
}

func rightsOf(name string, all []state.Permission, notes []string) Rights {
	rights := Rights{Notes: notes, IAMPolicy: Policy{"2012-10-17", []Statement{}}}
	rights.ClusterRole.APIVersion, rights.ClusterRole.Kind, rights.ClusterRole.Metadata.Name = "rbac.authorization.k8s.io/v1", "ClusterRole", name
	var actions []string
	verbs := map[state.Permission][]string{}
	for _, p := range all {
		if p.Action != "" {
			actions = append(actions, p.Action)
		} else if target := (state.Permission{Group: p.Group, Resource: p.Resource, Name: p.Name}); p.Name == "" || !slices.Contains(all, state.Permission{Verb: p.Verb, Group: p.Group, Resource: p.Resource}) {
			verbs[target] = append(verbs[target], p.Verb)
		}
	}
	if len(actions) > 0 {
		rights.IAMPolicy.Statement = []Statement{{"Allow", distinct(actions), "*"}}
	}
	for _, target := range slices.SortedFunc(maps.Keys(verbs), func(a, b state.Permission) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Name, b.Name))
	}) {
		rights.ClusterRole.Rules = append(rights.ClusterRole.Rules, rbacv1.PolicyRule{
			APIGroups: []string{target.Group}, Resources: []string{target.Resource}, ResourceNames: strings.Fields(target.Name), Verbs: distinct(verbs[target]),
		})
	}
	return rights
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
