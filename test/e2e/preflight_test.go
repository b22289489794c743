package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/eksfix/eksfix/test/lab"
)

// TestPreflightPredictsHelm holds each case against real Helm, which names only the first conflict that it meets.
func TestPreflightPredictsHelm(t *testing.T) {
	const (
		plain = "{apiVersion: v1, kind: ConfigMap, metadata: {name: $NAME-x, namespace: $NS}}"
		hpa   = "{apiVersion: autoscaling/%s, kind: HorizontalPodAutoscaler, metadata: {name: $NAME-x}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}}}"
	)
	owned := func(label, name, namespace string) string {
		return strings.Replace(plain, "$NS", fmt.Sprintf("$NS, labels: {%s}, annotations: {meta.helm.sh/release-name: %s, meta.helm.sh/release-namespace: %s}", label, name, namespace), 1)
	}
	const helmLabel = "app.kubernetes.io/managed-by: Helm"
	cases := []struct {
		name, exists, deployed, renders string
		conflict                        bool
	}{
		{name: "absent", renders: plain},
		{name: "by-hand", exists: plain, renders: plain, conflict: true},
		{name: "already-mine", exists: owned(helmLabel, "$NAME", "$NS"), renders: plain},
		{name: "no-label", exists: owned("", "$NAME", "$NS"), renders: plain, conflict: true},
		{name: "other-namespace", exists: owned(helmLabel, "$NAME", "default"), renders: plain, conflict: true},
		{name: "in-a-list", exists: plain, renders: "{apiVersion: v1, kind: List, items: [" + plain + "]}", conflict: true},
		{name: "hook", exists: plain, renders: strings.Replace(plain, "$NS", "$NS, annotations: {helm.sh/hook: pre-install}", 1)},
		{name: "other-kind", exists: strings.Replace(plain, "ConfigMap", "Secret", 1), renders: plain},
		{name: "listed-already", deployed: fmt.Sprintf(hpa, "v2"), renders: fmt.Sprintf(hpa, "v2")},
		{name: "new-api-version", deployed: fmt.Sprintf(hpa, "v1"), renders: fmt.Sprintf(hpa, "v2"), conflict: true},
	}
	forEachHelm(t, func(u *user, helm lab.Helm) {
		for _, c := range cases {
			fill := strings.NewReplacer("$NAME", c.name, "$NS", u.ns).Replace
			values := func(extra string) string {
				return "--values=" + u.write("values.yaml", fmt.Sprintf("replicas: 0\nextra: %q", fill(extra)))
			}
			release := u.release(helm, c.name)
			if c.exists != "" {
				u.apply(fill(c.exists))
			}
			if c.deployed != "" {
				u.must(release.Deploy(values(c.deployed)))
				u.kubectl("annotate", "--overwrite", "hpa", c.name+"-x", "meta.helm.sh/release-name=other")
			}
			predicted := u.eksfix("preflight", c.name, lab.AppChart, values(c.renders), "-o", "json")
			actual := u.run(release.DeployCommand(values(c.renders), "--dry-run=server"))
			refused := strings.Contains(actual.stderr, "invalid ownership metadata")
			if findings := predicted.document().Findings; refused != c.conflict || len(findings) != predicted.code || predicted.code != actual.code {
				u.Fatalf("%s: want conflict %t:\n%s\n%s", c.name, c.conflict, predicted, actual)
			}
		}
	})
}

func TestPreflightReportsEverythingAtOnce(t *testing.T) {
	u := newUser(t)
	web := u.stuck(lab.Helm3, "pending-upgrade")
	u.apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: lb, namespace: $NS, labels: {app.kubernetes.io/managed-by: eksctl}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: web, namespace: $NS}}`)
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: lb}}"
	good := "--values=" + u.write("values.yaml", "password: hunter2hunter2\nextra: '"+account+"'")
	bad := u.write("values.yaml", "pod: {nodeSelector: {pool: none}}\nextra: |\n  "+account+"\n  ---\n  {apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: web}}")
	found := u.eksfix("preflight", "web", lab.AppChart, good, "-f", bad, stale, "-o", "json").exits(1).says("managed by eksctl", "leave it out of the chart").lacks("hunter2")
	found.finds("error capacity/cluster", "error helm-pending/"+u.ns+"/web", "error helm-removed-api/"+u.ns+"/web",
		"error ownership/Secret/"+u.ns+"/web", "error ownership/ServiceAccount/"+u.ns+"/lb")
	next := found.document().Next
	if len(next) != 2 {
		t.Fatalf("want one unlock and one adopt, got %q", next)
	}
	for _, command := range next {
		u.paste(command + " --yes").exits(0)
	}
	u.eksfix("preflight", "web", lab.AppChart, good).exits(0).says("no problems found")
	u.must(web.Deploy(good))
}

func TestPreflightNamesTheToolThatManagesAnObject(t *testing.T) {
	u := newUser(t)
	u.kubectl("create", "configmap", "argo")
	u.kubectl("annotate", "configmap", "argo", "argocd.argoproj.io/tracking-id=shop:/ConfigMap:"+u.ns+"/argo")
	u.kubectl("create", "configmap", "addon", "--from-literal=a=b", "--field-manager=eks")
	for name, tool := range map[string]string{"argo": "Argo CD", "addon": "an EKS add-on"} {
		u.eksfix("preflight", name, lab.AppChart, "--set=replicas=0").exits(1).says("managed by "+tool, "leave it out of the chart")
	}
}

func TestACRDsDirectoryIsNoConflict(t *testing.T) {
	forEachHelm(t, func(u *user, helm lab.Helm) {
		chart := u.TempDir()
		u.must(os.Mkdir(filepath.Join(chart, "crds"), 0o700))
		u.must(os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: gadgets, version: 1.0.0}"), 0o600))
		u.must(os.WriteFile(filepath.Join(chart, "crds", "gadgets.yaml"), fmt.Appendf(nil, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {plural: gadgets, kind: Gadget}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`, u.group()), 0o600))
		for _, name := range []string{"first", "second"} {
			u.eksfix("preflight", name, chart, "-o", "json").exits(0).finds()
			u.run(u.command(helm.Path(), "install", name, chart, "-n", u.ns)).exits(0)
			u.kubectl("get", "crd", "gadgets."+u.group())
		}
		u.eksfix("scan", "ownership", "-o", "json").exits(0).finds()
	})
}

func TestPreflightInputs(t *testing.T) {
	u := newUser(t)
	u.kubectl("create", "configmap", "web")
	conflict := "error ownership/ConfigMap/" + u.ns + "/web"
	web, repository := u.release(lab.Helm3, "web"), t.TempDir()
	u.run(u.command(lab.Helm3.Path(), "package", lab.AppChart, "-d", repository)).exits(0)
	u.run(u.command(lab.Helm3.Path(), "repo", "index", repository)).exits(0)
	archive := filepath.Join(repository, "app-1.0.0.tgz")
	server := httptest.NewServer(http.FileServer(http.Dir(repository)))
	defer server.Close()
	for _, chart := range [][]string{{archive}, {"app", "--repo", server.URL, "--version", "^1"}, {u.serveOCI(archive), "--version", "1.0.0", "--plain-http"}} {
		u.eksfix(append([]string{"preflight", "web", "-o", "json"}, chart...)...).exits(1).finds(conflict)
	}

	clean := u.run(web.Command("template", lab.AppChart, "--set", "hook.on=pre-install")).exits(0).stdout
	wide, err := textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	u.must(err)
	asJSON := `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "web"}}` + "\n" + `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}}`
	for _, content := range []string{clean, wide, "\ufeff" + clean, "Pulled: example.org/app:1.0.0\nDigest: sha256:00\n" + clean + "---\n# nothing\n---\n", asJSON} {
		cmd := u.command(lab.Kubectl(), "eksfix", "preflight", "web", "-n", u.ns, "--manifest", "-", "-o", "json")
		cmd.Stdin = strings.NewReader(content)
		u.run(cmd).exits(1).finds(conflict)
	}

	broken := filepath.Join(t.TempDir(), "app")
	u.must(os.CopyFS(broken, os.DirFS(filepath.Join(u.lab.Dir, lab.AppChart))))
	u.must(os.WriteFile(filepath.Join(broken, "templates", "bad.yaml"), []byte("a: b\n{{ nope }}"), 0o600))
	for want, args := range map[string][]string{
		"templates/bad.yaml:2":       {"preflight", "web", broken},
		"Cannot find the chart":      {"preflight", "web", "./nowhere"},
		"values.yaml":                {"preflight", "web", lab.AppChart, "-f", u.write("values.yaml", "a: [")},
		"m.yaml, line 5":             {"preflight", "web", "--manifest", u.write("m.yaml", "# one\n---\nkind: A\nmetadata:\n\tname: b\n")},
		"helm template succeeded":    {"preflight", "web", "--manifest", u.write("m.yaml", "")},
		"is not a Kubernetes object": {"preflight", "web", "--manifest", u.write("m.yaml", "Error: no such chart")},
		"but not both":               {"preflight", "web"},
		"is not TYPE/NAME":           {"adopt", "web", "web"},
		`Did you mean "configmap"?`:  {"adopt", "web", "confgmap/web"},
		"There is no ConfigMap":      {"adopt", "web", "cm/web", "cm/other", "--yes"},
	} {
		u.eksfix(args...).exits(2).says(want)
	}
}

// serveOCI serves one chart as an OCI registry does, and returns its reference.
func (u *user) serveOCI(archive string) string {
	u.Helper()
	layer, err := os.ReadFile(archive)
	u.must(err)
	blobs := map[string][]byte{}
	describe := func(mediaType string, blob []byte) string {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(blob))
		blobs[digest] = blob
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digest, len(blob))
	}
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	index := fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": %q, "config": %s, "layers": [%s]}`, manifestType,
		describe("application/vnd.cncf.helm.config.v1+json", []byte(`{"name": "app", "version": "1.0.0"}`)), describe("application/vnd.cncf.helm.chart.content.v1.tar+gzip", layer))
	describe(manifestType, index)
	blobs["1.0.0"], blobs["list"] = index, []byte(`{"tags": ["1.0.0"]}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		blob := blobs[path.Base(r.URL.Path)]
		w.Header().Set("Content-Type", manifestType)
		w.Header().Set("Docker-Content-Digest", fmt.Sprintf("sha256:%x", sha256.Sum256(blob)))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(blob))
	}))
	u.Cleanup(server.Close)
	return strings.Replace(server.URL, "http", "oci", 1) + "/charts/app"
}
