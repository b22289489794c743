package state

// Permission is one right that a source or a step uses: an IAM action, or else
// a Kubernetes verb on a resource.
type Permission struct {
	Action string

	Verb, Group, Resource string
	// Name limits the verb to one object.
	Name string
}

// IAM lists actions such as "eks:ListNodegroups".
func IAM(actions ...string) []Permission {
	var permissions []Permission
	for _, action := range actions {
		permissions = append(permissions, Permission{Action: action})
	}
	return permissions
}

// RBAC lists verbs on one resource.
func RBAC(group, resource string, verbs ...string) []Permission {
	var permissions []Permission
	for _, verb := range verbs {
		permissions = append(permissions, Permission{Verb: verb, Group: group, Resource: resource})
	}
	return permissions
}
