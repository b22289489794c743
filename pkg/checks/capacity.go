package checks

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/pkg/state"
)

//go:embed capacity.md
var capacityRunbook string

var capacity = Check{
	ID:          "capacity",
	Title:       "Pods that have nowhere to run, and groups that want nodes and get none",
	Runbook:     capacityRunbook,
	Signatures:  capacitySignatures,
	Remedies:    []string{"scale-up", "uncordon", "coredns-on-fargate"},
	ClusterWide: true,
	Uses:        computeSources,
	Run:         runCapacity,
	Preflight:   &Check{Needs: []state.Input{sources.Planned}, Uses: append([]state.Input{sources.HelmRecords}, computeSources...), ClusterWide: true, Run: runDeployCapacity},
}

// Either side, Kubernetes or AWS, is worth checking without the other.
var computeSources = []state.Input{
	sources.Pods, sources.Nodes, sources.DaemonSets, sources.PinnedCoreDNS,
	sources.EKS, sources.Nodegroups, sources.Groups, sources.FargateProfiles,
	sources.Activities, sources.Launches, sources.InstanceTypes, sources.FreeAddresses, sources.MappedRoles,
}

const (
	// schedulingGrace covers a pod that has only just been created.
	schedulingGrace = 2 * time.Minute
	// joiningGrace covers a node that is being launched.
	joiningGrace = 10 * time.Minute
)

// compute is all that is known of where pods can run. Its AWS half is empty without AWS.
type compute struct {
	st    *state.State
	nodes []sources.Node
	pods  []sources.Pod
	// unplaced pods want a node; waiting are those that have wanted one for too long.
	unplaced, waiting []sources.Pod
	// scalers are the running controllers that add nodes.
	scalers []sources.Scaler

	knowsAWS bool
	cluster  sources.EKSCluster
	pools    []pool
	profiles []sources.FargateProfile
}

func runCapacity(st *state.State) ([]Finding, error) {
	c := surveyCompute(st)
	var findings []Finding
	for _, p := range c.pools {
		if finding := c.starvedGroup(p); finding != nil {
			findings = append(findings, *finding)
		}
	}
	onFargate := where(c.waiting, c.meantForFargate)
	findings = append(findings, c.fargateFindings(onFargate)...)
	if onNodes := where(c.waiting, func(pod sources.Pod) bool { return !c.meantForFargate(pod) }); slices.ContainsFunc(onNodes, c.inScope) {
		findings = append(findings, c.noRoom(onNodes))
	}
	return findings, c.gaps()
}

func surveyCompute(st *state.State) *compute {
	c := &compute{st: st}
	c.nodes, _ = sources.Nodes.Get(st)
	if st.Err(sources.Nodes) == nil {
		c.pods, _ = sources.Pods.Get(st)
	}
	c.cluster, _ = sources.EKS.Get(st)
	c.profiles, _ = sources.FargateProfiles.Get(st)
	c.knowsAWS = st.Err(sources.EKS, sources.Nodegroups, sources.Groups, sources.FargateProfiles) == nil
	c.pools = surveyPools(st)
	for _, pod := range c.pods {
		if pod.Scaler != "" && pod.Ready && !slices.Contains(c.scalers, pod.Scaler) {
			c.scalers = append(c.scalers, pod.Scaler)
		}
	}
	slices.Sort(c.scalers)
	grace := schedulingGrace
	if len(c.scalers) > 0 || c.cluster.AutoMode {
		grace = joiningGrace
	}
	c.unplaced = where(c.pods, wantsNode)
	slices.SortFunc(c.unplaced, func(a, b sources.Pod) int { return cmp.Compare(a.String(), b.String()) })
	c.waiting = where(c.unplaced, func(pod sources.Pod) bool { return c.age(pod.Created) >= st.Options.Grace(grace) })
	return c
}

// wantsNode leaves out a pod that the scheduler holds back for a missing volume.
func wantsNode(pod sources.Pod) bool {
	return pod.Demand != nil && !strings.Contains(strings.ToLower(pod.Detail), "persistentvolumeclaim")
}

func (c *compute) age(of time.Time) time.Duration { return ageOf(c.st, of) }

func ageOf(st *state.State, moment time.Time) time.Duration { return max(st.Now.Sub(moment), 0) }

// inScope keeps another team's pods out of a scan of one namespace. System pods concern everyone.
func (c *compute) inScope(pod sources.Pod) bool {
	return c.st.Scope.Namespace == "" || pod.Namespace == c.st.Scope.Namespace || pod.Namespace == metav1.NamespaceSystem || pod.Scaler != ""
}

// gaps is the check's error: what it could not read and cannot judge without.
func (c *compute) gaps() error {
	if err := c.st.Err(sources.Nodes, sources.Pods); err != nil {
		return err
	}
	if err := c.st.Err(sources.EKS, sources.Nodegroups, sources.Groups, sources.FargateProfiles, sources.Activities); !state.IsSkip(err) {
		return err
	}
	return nil
}

func podLinks(pods []sources.Pod) []Link {
	links := make([]Link, len(pods))
	for i, pod := range pods {
		links[i] = PodLink(pod.Namespace, pod.Name)
	}
	return links
}
