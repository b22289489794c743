package e2e

import (
	"fmt"
	"testing"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/eksfix/eksfix/test/lab"
)

func (u *user) apiService(group, service string) {
	u.Helper()
	u.apply(fmt.Sprintf(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.%[1]s},
  spec: {group: %[1]s, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {name: %[2]s, namespace: $NS}}}`, group, service))
	u.kubectl("wait", "--for=condition=Available=False", "apiservice/v1."+group)
}

// heldNamespace deletes a new namespace that holds an object with a finalizer.
func (u *user) heldNamespace(name, finalizer string) {
	u.Helper()
	u.apply(fmt.Sprintf("{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}, {apiVersion: v1, kind: ConfigMap, metadata: {name: held, namespace: %[1]s, finalizers: [%[2]s]}}]}", name, finalizer))
	u.kubectl("delete", "namespace", name, "--wait=false")
}

func TestTerminating(t *testing.T) {
	t.Parallel()
	u := ownCluster(t, "terminating")
	u.scan("--fail-on=warning").exits(0).finds()
	u.heldNamespace("shop", "ingress.k8s.aws/resources")
	u.kubectl("wait", "--for=condition=NamespaceFinalizersRemaining", "namespace/shop", "--timeout=90s")
	const id = "terminating/Namespace/shop"
	web := lab.Release{Lab: u.lab, Helm: lab.Helm4, Namespace: "shop", Name: "web"}
	u.explains(u.run(web.DeployCommand("replicas=0")).exits(1).says("being terminated"), "terminating")
	u.anywhere("scan", "-o", "json").exits(0).finds()
	u.scan().exits(1).says("holds ConfigMap shop/held", "no pod is named like aws-load-balancer-controller", "orphan a load balancer").finds("error " + id)
	u.snapshotAgrees()
	u.anywhere("preflight", "web", lab.AppChart, "--set", "replicas=0", "-n", "shop", "-o", "json").exits(1).finds("error " + id)
	u.fix(id, "--remedy=remove-finalizer").exits(4).says("--allow-data-loss")
	u.atTerminal([]string{"y", "shopp"}, "fix", id, "--remedy=remove-finalizer", stale).exits(4).says("Type shop to accept", "was not typed")
	u.atTerminal([]string{"y", "shop"}, "fix", id, "--remedy=remove-finalizer", stale).exits(0).says("Fixed")
	u.must(web.Deploy("replicas=0", "--create-namespace"))

	u.must(u.lab.AddKind("example.com", "v1", "Widget"))
	u.must(u.lab.AddWidget(u.Context(), "example.com", u.ns))
	u.kubectl("patch", "widget", "precious", "--type=merge", "-p", `{"metadata": {"finalizers": ["karpenter.sh/termination"]}}`)
	u.kubectl("delete", "crd", "widgets.example.com", "--wait=false")
	u.kubectl("wait", "--for=jsonpath={.metadata.deletionTimestamp}", "widget/precious")
	u.fix("terminating/CustomResourceDefinition/widgets.example.com", "--remedy=remove-finalizer", "--allow-data-loss").exits(0).says("an EC2 instance").results("remove-finalizer fixed")

	const api = "terminating/APIService/v1.metrics.example.com"
	u.service("metrics")
	u.apiService("metrics.example.com", "metrics")
	u.scan().exits(1).says("no ready endpoint").lacks("delete-apiservice").finds("error " + api)
	u.kubectl("delete", "service", "metrics")
	u.kubectl("create", "namespace", "empty")
	u.kubectl("delete", "namespace", "empty", "--wait=false")
	u.kubectl("wait", "--for=condition=NamespaceDeletionDiscoveryFailure", "namespace/empty", "--timeout=90s")
	u.run(u.command(lab.Kubectl(), "delete", "namespace", "empty", "--timeout=1s")).exits(1)
	u.explains(u.run(u.command(lab.Kubectl(), "describe", "namespace", "empty")), "terminating")
	u.scan().exits(1).chain(api, "terminating/Namespace/empty < "+api)
	u.fix(api, "--remedy=delete-apiservice").exits(0).results("delete-apiservice fixed")
	u.kubectl("wait", "--for=delete", "namespace/empty", "--timeout=90s")
}

func TestBudgets(t *testing.T) {
	u := newUser(t)
	const selector = "selector: {matchLabels: {app: web}}"
	id := "pdb/" + u.ns + "/web"
	scan := func() outcome { return u.eksfix("scan", "pdb", stale, "-o", "json").exits(0) }
	evict := func() error {
		pod := u.kubectl("get", "pods", "-o", "jsonpath={.items[0].metadata.name}")
		return u.lab.Kube.PolicyV1().Evictions(u.ns).Evict(u.Context(), &policyv1.Eviction{
			ObjectMeta: metav1.ObjectMeta{Name: pod, Namespace: u.ns}, DeleteOptions: &metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}},
		})
	}
	u.workload("web", 2, "")
	u.must(u.lab.AwaitPods(u.Context(), u.ns, 2, 0))
	u.budget("web", "minAvailable: 1, "+selector)
	u.budget("idle", "maxUnavailable: 0, selector: {matchLabels: {app: none}}")
	scan().finds()

	for _, airtight := range []string{"minAvailable: 2", "minAvailable: 100%", "maxUnavailable: 0"} {
		u.kubectl("delete", "pdb", "web")
		u.budget("web", airtight+", "+selector)
		if err := evict(); !apierrors.IsTooManyRequests(err) {
			t.Fatalf("with %s, want the eviction refused, got %v", airtight, err)
		}
		scan().says(airtight, "on roomy").finds("warning " + id)
		u.fix(id).exits(4)
		u.fix(id, "--remedy=relax-budget").exits(0).results("relax-budget fixed")
		u.must(evict())
	}

	u.budget("second", "maxUnavailable: 1, "+selector)
	if evict() == nil {
		t.Fatal("want the eviction of a pod under two budgets refused")
	}
	scan().says("shares pods").lacks("relax-budget").finds("warning pdb/"+u.ns+"/second", "warning "+id)
	u.kubectl("delete", "pdb", "second")

	// A rollout uses the budget up, and is a finding only once it has had its time.
	u.kubectl("set", "image", "pod/"+u.kubectl("get", "pods", "-o", "jsonpath={.items[1].metadata.name}"), "main="+lab.ImageCrashes)
	u.kubectl("wait", "--for=jsonpath={.status.currentHealthy}=1", "pdb/web")
	u.eksfix("scan", "pdb", "-o", "json").exits(0).finds()
	scan().says("cannot stay up").finds("warning " + id)
	u.fix(id, "--remedy=relax-budget").exits(0).results("relax-budget fixed")
	u.must(evict())
}
