package sources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/eksfix/eksfix/internal/kubeapi"
	"github.com/eksfix/eksfix/internal/manifest"
	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/state"
)

// PodFault is a reason why a pod does not run, worded to follow "1 pod".
type PodFault string

// The faults that explain a stuck release.
const (
	Unschedulable PodFault = "cannot be scheduled"
	ImagePull     PodFault = "cannot pull an image"
	CrashLoop     PodFault = "cannot stay up"
	CannotStart   PodFault = "cannot start a container"
	Failed        PodFault = "failed"
	NotReady      PodFault = "did not become ready"
)

// ReleasePod is a hook's pod, or a workload's pod that has a fault.
type ReleasePod struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Hook names the hook that made the pod, if one did.
	Hook    string   `json:"hook,omitempty"`
	Running bool     `json:"running,omitempty"`
	Fault   PodFault `json:"fault,omitempty"`
	Detail  string   `json:"detail,omitempty"`
	// Succeeded is when the pod finished its work, if it has.
	Succeeded time.Time `json:"succeeded,omitzero"`
}

func (f *podFinder) releasePods(ctx context.Context, revision Revision) (pods []ReleasePod, unread string) {
	type query struct {
		manifest.Entry
		hook string
	}
	var queries []query
	for _, hook := range revision.Hooks {
		if hook.Phase != "" {
			queries = append(queries, query{hook.Entry, hook.Name})
		}
	}
	for _, entry := range revision.Objects {
		queries = append(queries, query{Entry: entry})
	}
	queries = slices.DeleteFunc(queries, func(q query) bool { return !MakesPods(q.Entry) })

	type answer struct {
		pods []ReleasePod
		err  error
	}
	for _, a := range kubeapi.Each(queries, func(q query) (a answer) {
		var found []ReleasePod
		found, a.err = f.podsOf(ctx, cmp.Or(q.Namespace, revision.Namespace), q.Entry, q.hook == "")
		for _, pod := range found {
			if pod.Hook = q.hook; pod.Hook != "" && pod.Fault == NotReady {
				pod.Fault, pod.Detail = "", ""
			}
			a.pods = append(a.pods, pod)
		}
		return a
	}) {
		if pods = append(pods, a.pods...); a.err != nil {
			unread = state.Explain(a.err).Message
		}
	}
	byName := func(a, b ReleasePod) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}
	// Stable, so that a hook's pod that a workload also selects stays the hook's.
	slices.SortStableFunc(pods, byName)
	return slices.CompactFunc(pods, func(a, b ReleasePod) bool { return byName(a, b) == 0 }), unread
}

// MakesPods reports whether the object is a pod or a built-in workload.
func MakesPods(entry manifest.Entry) bool {
	return entry.PodSelector != "" || entry.Group == "" && entry.Kind == "Pod"
}

func describePod(pod *corev1.Pod) ReleasePod {
	described := ReleasePod{Namespace: pod.Namespace, Name: pod.Name}
	if pod.DeletionTimestamp != nil {
		return described
	}
	described.Fault, described.Detail = podFault(pod)
	containers := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	for _, container := range containers {
		if ended := container.State.Terminated; ended != nil && pod.Status.Phase == corev1.PodSucceeded && ended.FinishedAt.After(described.Succeeded) {
			described.Succeeded = ended.FinishedAt.Time
		}
	}
	anyRunning := slices.ContainsFunc(containers, func(c corev1.ContainerStatus) bool { return c.State.Running != nil })
	switch pod.Status.Phase {
	case corev1.PodRunning:
		described.Running = anyRunning || described.Fault == ""
	case corev1.PodPending:
		described.Running = anyRunning && described.Fault == ""
	default:
	}
	if ready := condition(pod, corev1.PodReady); described.Fault == "" && described.Running && ready.Status == corev1.ConditionFalse {
		described.Fault, described.Detail = NotReady, text.Redact(ready.Message)
	}
	return described
}

// podFault leaves termination messages out: they are a container's own output, and may hold anything.
func podFault(pod *corev1.Pod) (PodFault, string) {
	if message, waiting := unschedulable(pod); waiting {
		return Unschedulable, message
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if ended := c.State.Terminated; ended != nil && ended.ExitCode != 0 && pod.Status.Phase == corev1.PodFailed {
			return Failed, exit(c.Name, ended)
		}
		if c.State.Waiting == nil {
			continue
		}
		switch reason := c.State.Waiting.Reason; reason {
		case "ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull":
			return ImagePull, text.Clean(fmt.Sprintf("%s (%s)", c.Image, reason))
		case "CrashLoopBackOff":
			if ended := c.LastTerminationState.Terminated; ended != nil {
				return CrashLoop, "CrashLoopBackOff, " + exit(c.Name, ended)
			}
			return CrashLoop, "CrashLoopBackOff in container " + c.Name
		case "CreateContainerConfigError", "CreateContainerError", "RunContainerError":
			return CannotStart, reason + ", " + text.Redact(c.State.Waiting.Message)
		}
	}
	return "", ""
}

func exit(container string, ended *corev1.ContainerStateTerminated) string {
	return text.Clean(fmt.Sprintf("container %s exited with code %d (%s)", container, ended.ExitCode, cmp.Or(ended.Reason, "Error")))
}

func unschedulable(pod *corev1.Pod) (message string, waiting bool) {
	scheduled := condition(pod, corev1.PodScheduled)
	return text.Truncate(text.Clean(scheduled.Message), 400), pod.Spec.NodeName == "" && scheduled.Reason == corev1.PodReasonUnschedulable
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}
