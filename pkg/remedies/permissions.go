package remedies

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/eksfix/eksfix/internal/helmrecord"
	"github.com/eksfix/eksfix/pkg/state"
)

var (
	recordPermissions       = helmrecord.Permissions("get", "list", "update")
	deleteRecordPermissions = helmrecord.Permissions("get", "list", "delete", "create")
	cordonPermissions       = state.RBAC("", "nodes", "get", "patch")
	markPermissions         = state.RBAC("apiextensions.k8s.io", "customresourcedefinitions", "get", "patch")
)

// Rights are what a remedy and its undo use, beyond what its check reads.
type Rights struct {
	Permissions []state.Permission
	// Also describes rights that depend on the objects at hand.
	Also string
}

const (
	asHelm     = "the rights that Helm itself needs for that release"
	onEachKind = "get and patch on the kind of each object, if it is not a CRD"
)

// RightsOf sums up the steps of a built-in remedy.
func RightsOf(remedy string) Rights {
	steps := func(permissions ...[]state.Permission) Rights {
		return Rights{Permissions: slices.Concat(permissions...)}
	}
	handover := Rights{slices.Concat(markPermissions, recordPermissions), onEachKind}
	return map[string]Rights{
		"mark-failed":        steps(recordPermissions),
		"supersede":          steps(recordPermissions),
		"relabel":            steps(recordPermissions),
		"map-apis":           steps(recordPermissions),
		"delete-record":      steps(deleteRecordPermissions),
		"rollback":           {Also: asHelm},
		"uninstall":          {Also: asHelm},
		"adopt":              handover,
		"transfer":           handover,
		"disown":             handover,
		"scale-up":           steps(resizeNodegroupPermissions, resizePermissions),
		"uncordon":           steps(cordonPermissions),
		"coredns-on-fargate": steps([]state.Permission{{Verb: "patch", Group: "apps", Resource: "deployments", Name: "coredns"}}),
		"exit-standby":       steps(standbyGuardPermissions, cordonPermissions, resizePermissions, movePermissions, notePermissions),
		"retire":             steps(standbyGuardPermissions, cordonPermissions, drainPermissions, terminatePermissions),
		"resume":             steps(processPermissions),
		"request-quota":      {quotaPermissions, "iam:CreateServiceLinkedRole, on an account's first use of Service Quotas"},
		"remove-reservation": steps(reservationPermissions),
		"upgrade-nodegroup":  steps(upgradePermissions),
		"continue-rollback":  {rollbackPermissions, "rights over the stack's resources, unless the stack has a service role"},
		"fail-open":          steps(state.RBAC(admissionv1.GroupName, "mutatingwebhookconfigurations", "get", "patch"), state.RBAC(admissionv1.GroupName, "validatingwebhookconfigurations", "get", "patch")),
		"relax-budget":       steps(state.RBAC("policy", "poddisruptionbudgets", "get", "patch")),
		"delete-apiservice":  steps(apiServicePermissions),
		"remove-finalizer":   {markPermissions, onEachKind},
	}[remedy]
}
