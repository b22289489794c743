package checks

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/utils/ptr"

	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/remedies"
	"github.com/eksfix/eksfix/pkg/state"
)

//go:embed pdb.md
var pdbRunbook string

var pdb = Check{
	ID: "pdb", Title: "A disruption budget that will block a drain", Runbook: pdbRunbook,
	Signatures: pdbSignatures, Remedies: []string{"relax-budget"},
	Needs: []state.Input{sources.Budgets, sources.BudgetPods}, Uses: []state.Input{sources.Nodes, sources.NodegroupUpdates}, ClusterWide: true,
	ScopeOf: func(subject string) state.Scope { return state.Scope{Namespace: releaseScope(subject).Namespace} },
	Run: func(st *state.State) (findings []Finding, err error) {
		for _, budget := range sources.Budgets.Value(st) {
			if f, blocks := judgeBudget(st, budget); blocks {
				findings = append(findings, f)
			}
		}
		// These decide only between a warning and an error.
		if err := st.Err(sources.Nodes, sources.NodegroupUpdates); len(findings) > 0 && st.Scope.Namespace == "" && !state.IsSkip(err) {
			return findings, err
		}
		return findings, nil
	},
}

// recoveryGrace covers a pod that is being replaced.
const recoveryGrace = 10 * time.Minute

func judgeBudget(st *state.State, b sources.Budget) (f Finding, blocks bool) {
	pods := where(sources.BudgetPods.Value(st), func(pod sources.Pod) bool { return b.Covers(pod.Namespace, pod.Labels) })
	// A drain leaves a DaemonSet's pods alone.
	held := where(pods, func(pod sources.Pod) bool { return pod.Node != "" && !pod.Daemon() && !pod.Deleting })
	f = Finding{Subject: b.String(), Scope: state.Scope{Namespace: b.Namespace}, Severity: Warning}
	others := where(sources.Budgets.Value(st), func(other sources.Budget) bool {
		return other.UID != b.UID && slices.ContainsFunc(held, func(pod sources.Pod) bool { return other.Covers(pod.Namespace, pod.Labels) })
	})
	if len(others) > 0 {
		held = where(held, func(pod sources.Pod) bool {
			return slices.ContainsFunc(others, func(other sources.Budget) bool { return other.Covers(pod.Namespace, pod.Labels) })
		})
		f.Summary = fmt.Sprintf("Budget %s shares pods with %s, so they can never be evicted", b, text.Few(text.Strings(others)))
		f.Advice = []string{"Kubernetes refuses to evict a pod under two budgets, whatever they allow. Delete one, or narrow its selector."}
	} else if held = where(held, func(pod sources.Pod) bool { return evictionRefused(b, pod) }); !willNotRecover(st, b, pods, &f) {
		return f, false
	}
	locateHeld(st, &f, held)
	return f, len(held) > 0
}

// evictionRefused follows the API server's rules for a budget that allows no disruption.
func evictionRefused(b sources.Budget, pod sources.Pod) bool {
	if pod.Ready || pod.Pending {
		return pod.Ready
	}
	return ptr.Deref(b.Spec.UnhealthyPodEvictionPolicy, "") != policyv1.AlwaysAllow && (b.Healthy < b.Required || b.Required == 0)
}

func willNotRecover(st *state.State, b sources.Budget, pods []sources.Pod, f *Finding) bool {
	if b.Allowed > 0 || !b.Settled && b.Broken == "" {
		return false
	}
	rule := "minAvailable: " + b.Spec.MinAvailable.String()
	if b.Spec.MaxUnavailable != nil {
		rule = "maxUnavailable: " + b.Spec.MaxUnavailable.String()
	}
	f.Summary = fmt.Sprintf("Budget %s allows no disruption, and will block a drain", b)
	f.Evidence = []string{fmt.Sprintf("With %s it needs %s, and has %d of %d.", rule, text.Count(int(b.Required), "healthy pod"), b.Healthy, b.Expected)}
	changing := slices.ContainsFunc(pods, func(pod sources.Pod) bool {
		return pod.Deleting || ageOf(st, pod.Created) < st.Options.Grace(schedulingGrace)
	})
	sick := where(pods, func(pod sources.Pod) bool {
		return !pod.Ready && !pod.Deleting && ageOf(st, later(pod.Created, pod.ReadyChanged)) >= st.Options.Grace(recoveryGrace) ||
			pod.Fault == sources.CrashLoop && ageOf(st, pod.Created) >= st.Options.Grace(recoveryGrace)
	})
	switch absolute := slices.Contains([]string{"maxUnavailable: 0", "maxUnavailable: 0%", "minAvailable: 100%"}, rule); {
	case b.Broken != "":
		b.Healthy = int32(len(where(pods, func(pod sources.Pod) bool { return pod.Ready })))
		f.Evidence = []string{text.Sentence(fmt.Sprintf("With %s its pods cannot be counted: %s", rule, b.Broken))}
		f.Advice = []string{"For pods whose controller has no scale, use a whole number in minAvailable."}
	case b.Airtight() && (absolute || !changing):
		f.Advice = []string{"In the chart or manifest, run more replicas than the budget needs, or use maxUnavailable: 1."}
	case len(sick) > 0:
		f.Evidence, f.BlockedBy = append(f.Evidence, describePods(sick)), podLinks(sick)
		f.Advice = []string{"Mend those pods, and the budget recovers by itself."}
	default:
		return false
	}
	f.Remedies = []remedies.Plan{remedies.RelaxBudget(b)}
	return true
}

// describePods says why pods are not ready, going by the first that has a fault.
func describePods(pods []sources.Pod) string {
	description := "Not ready: " + text.Few(text.Strings(pods)) + "."
	for _, pod := range pods {
		if pod.Fault != "" {
			detail, _, _ := strings.Cut(pod.Detail, " preemption:")
			return text.Sentence(fmt.Sprintf("%s Pod %s %s: %s", description, pod.Name, pod.Fault, detail))
		}
	}
	return description
}

// locateHeld names the pods' nodes and nodegroups, and makes the finding an error if one is being drained.
func locateHeld(st *state.State, f *Finding, held []sources.Pod) {
	nodes, _ := sources.Nodes.Get(st)
	updates, _ := sources.NodegroupUpdates.Get(st)
	var places, waiting []string
	for _, pod := range held {
		place := pod.Name + " on " + pod.Node
		for _, node := range where(nodes, func(n sources.Node) bool { return n.Name == pod.Node }) {
			nodegroup := node.Labels[sources.NodegroupLabel]
			if name := cmp.Or(nodegroup, node.Labels["alpha.eksctl.io/nodegroup-name"]); name != "" {
				place += " (nodegroup " + name + ")"
			}
			if node.Cordoned || slices.ContainsFunc(node.Taints, func(t corev1.Taint) bool { return strings.HasPrefix(t.Key, "karpenter.sh/disrupt") }) {
				waiting, f.Blocks = append(waiting, fmt.Sprintf("Node %s is cordoned, so a drain seems to be waiting.", node.Name)), append(f.Blocks, drainLink(node.Name))
			}
			update := updates[nodegroup]
			if update.Status == ekstypes.UpdateStatusInProgress {
				waiting = append(waiting, fmt.Sprintf("An update of nodegroup %s is under way, and must drain its nodes.", nodegroup))
			}
			if slices.ContainsFunc(update.Errors, func(e sources.HealthIssue) bool { return e.Code == string(ekstypes.ErrorCodePodEvictionFailure) }) {
				waiting = append(waiting, fmt.Sprintf("The last update of nodegroup %s, %s ago, failed with PodEvictionFailure.", nodegroup, text.Age(ageOf(st, update.Created))))
				f.Blocks = append(f.Blocks, evictionLink(nodegroup))
			}
		}
		places = append(places, place)
	}
	f.Evidence = slices.Concat(f.Evidence, []string{"It holds " + text.Few(places) + "."}, slices.Compact(slices.Sorted(slices.Values(waiting))))
	if len(waiting) > 0 {
		f.Severity, f.Summary = Error, strings.Replace(f.Summary, "will block", "is blocking", 1)
	}
}

// drainLink stands for a node that cannot be drained, and evictionLink for a nodegroup's update that failed for that.
func drainLink(node string) Link         { return Link("drain/" + node) }
func evictionLink(nodegroup string) Link { return Link("eviction/" + nodegroup) }
