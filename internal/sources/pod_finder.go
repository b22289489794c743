package sources

import (
	"context"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/eksfix/eksfix/internal/kubeapi"
	"github.com/eksfix/eksfix/internal/manifest"
	"github.com/eksfix/eksfix/pkg/state"
)

// podFinder finds the pods of workloads.
type podFinder struct {
	kube *state.Kube
	// listed holds the namespaces that are read whole.
	listed map[string]func() ([]labelledPod, error)
}

// mostAskedSingly is how many releases in a namespace may ask by selector. The server reads all its pods for each question.
const mostAskedSingly = 3

// newPodFinder starts to read the namespaces that many of the releases are in.
func newPodFinder(ctx context.Context, kube *state.Kube, releases []Release) *podFinder {
	f := &podFinder{kube: kube, listed: map[string]func() ([]labelledPod, error){}}
	counts := map[string]int{}
	for _, r := range releases {
		if counts[r.Namespace]++; counts[r.Namespace] == mostAskedSingly+1 {
			f.listed[r.Namespace] = sync.OnceValues(func() ([]labelledPod, error) { return f.list(ctx, r.Namespace, metav1.ListOptions{}) })
		}
	}
	go kubeapi.Each(slices.Collect(maps.Values(f.listed)), func(list func() ([]labelledPod, error)) error {
		_, err := list()
		return err
	})
	return f
}

type labelledPod struct {
	ReleasePod
	labels labels.Set
}

func (f *podFinder) podsOf(ctx context.Context, namespace string, workload manifest.Entry) (found []ReleasePod, err error) {
	selector, err := labels.Parse(workload.PodSelector)
	if err != nil {
		return nil, err
	}
	var pods []labelledPod
	switch {
	case f.listed[namespace] != nil:
		pods, err = f.listed[namespace]()
	case workload.PodSelector == "":
		pods, err = f.list(ctx, namespace, metav1.ListOptions{FieldSelector: "metadata.name=" + workload.Name})
	default:
		pods, err = f.list(ctx, namespace, metav1.ListOptions{LabelSelector: workload.PodSelector})
	}
	for _, pod := range pods {
		if selector.Matches(pod.labels) && (workload.PodSelector != "" || pod.Name == workload.Name) {
			found = append(found, pod.ReleasePod)
		}
	}
	return found, err
}

func (f *podFinder) list(ctx context.Context, namespace string, options metav1.ListOptions) ([]labelledPod, error) {
	options.Limit = podsPerPage
	return kubeapi.List(ctx, options, f.kube.Typed.CoreV1().Pods(namespace).List, func(page *corev1.PodList) (pods []labelledPod) {
		for i := range page.Items {
			pods = append(pods, labelledPod{describePod(&page.Items[i]), page.Items[i].Labels})
		}
		return pods
	})
}
