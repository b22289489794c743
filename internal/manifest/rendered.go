package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"helm.sh/helm/v3/pkg/release"
	corev1 "k8s.io/api/core/v1"

	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/state"
)

// Rendered is what a deploy would apply. Hooks are left out.
type Rendered struct {
	Objects []Entry
	// CRDs come from the chart's crds/ directory, and Provides are the kinds that they define.
	CRDs, Provides []state.Object
	// Pods holds one pod of each workload that would run any, by the workload's index in Objects.
	Pods map[int]corev1.Pod
}

var (
	// What Helm prints before a manifest, on one stream or the other.
	preamble    = regexp.MustCompile(`(?m)^(?:Pulled: |Digest: |WARNING: |Warning: |walk\.go:|coalesce\.go:|level=\w+ msg=).*$`)
	fromCRDsDir = regexp.MustCompile(`^(?:[^/]+/(?:charts/[^/]+/)*)?crds/`)
	yamlLine    = regexp.MustCompile(`^yaml: line (\d+): `)
)

// ReadRendered reads helm template's output, in YAML or JSON. An error starts with its line.
func ReadRendered(content string) (Rendered, error) {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\n\ufeff", "\n").Replace(content)
	rendered, line, first := Rendered{Pods: map[int]corev1.Pod{}}, 1, true
	inCRDsDir := false
	for source := range split(content) {
		if first {
			source, first = preamble.ReplaceAllString(source, ""), false
		}
		// One file in crds/ may hold several documents, and only the first has the comment.
		if match := sourceComment.FindStringSubmatch(source); match != nil {
			inCRDsDir = fromCRDsDir.MatchString(match[1])
		}
		if err := rendered.add(source, inCRDsDir); err != nil {
			message := err.Error()
			if match := yamlLine.FindStringSubmatch(message); match != nil {
				within, _ := strconv.Atoi(match[1])
				line, message = line+within-1, message[len(match[0]):]
			}
			return rendered, fmt.Errorf("line %d: %s", line, text.Redact(strings.TrimPrefix(message, "yaml: ")))
		}
		line += strings.Count(source, "\n")
	}
	return rendered, nil
}

func (r *Rendered) add(source string, inCRDsDir bool) error {
	documents, isJSON := jsonStream(source)
	if !isJSON {
		asJSON, err := toJSON(source)
		if err != nil || string(asJSON) == "null" {
			return err
		}
		documents = []json.RawMessage{asJSON}
	}
	for _, asJSON := range documents {
		var incomplete bool
		err := flatten(asJSON, func(doc document, item []byte) {
			_, isHook := doc.Metadata.Annotations[release.HookAnnotation]
			entry := doc.entry()
			switch incomplete = incomplete || doc.APIVersion == "" || entry.Name == "" && !gjson.GetBytes(item, "metadata.generateName").Exists(); {
			case inCRDsDir:
				r.CRDs, r.Provides = append(r.CRDs, entry.Object), append(r.Provides, definedBy(doc)...)
			case !isHook:
				if pod, runs := podOf(entry, item); runs {
					r.Pods[len(r.Objects)] = pod
				}
				r.Objects = append(r.Objects, entry)
			}
		})
		if err != nil || incomplete || gjson.GetBytes(asJSON, "kind").String() == "" {
			return errors.New("the document that starts here is not a Kubernetes object: it needs apiVersion, kind and metadata.name, as text")
		}
	}
	return nil
}

// jsonStream reads objects one after another, or in an array.
func jsonStream(source string) (documents []json.RawMessage, ok bool) {
	source = strings.TrimSpace(source)
	if strings.HasPrefix(source, "[") {
		return documents, json.Unmarshal([]byte(source), &documents) == nil
	}
	for decoder := json.NewDecoder(strings.NewReader(source)); strings.HasPrefix(source, "{"); {
		var next json.RawMessage
		if err := decoder.Decode(&next); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, next)
	}
	return nil, false
}

func definedBy(crd document) (kinds []state.Object) {
	spec := gjson.ParseBytes(crd.Spec)
	for _, version := range spec.Get("versions.#.name").Array() {
		kinds = append(kinds, state.Object{Group: spec.Get("group").String(), Version: version.String(), Kind: spec.Get("names.kind").String()})
	}
	return kinds
}

func podOf(entry Entry, asJSON []byte) (pod corev1.Pod, runs bool) {
	switch replicas := gjson.GetBytes(asJSON, "spec.replicas"); {
	case entry.Group == "" && entry.Kind == "Pod":
	case entry.PodSelector == "", entry.Kind == "DaemonSet", replicas.Raw == "0":
		return pod, false
	default:
		asJSON = []byte(gjson.GetBytes(asJSON, "spec.template").Raw)
	}
	return pod, json.Unmarshal(asJSON, &pod) == nil
}
