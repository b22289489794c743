package text

import (
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	redactor := Redactor{Names: []string{"web", "web-migrate"}, Secrets: []string{"from-values", "web-migrate", "true"}}
	for message, want := range map[string]string{
		`cannot patch "web" with kind Secret: "" is invalid: patch: Invalid value: "{\"data\":{\"p\":\"CANARY\"}}": json: cannot unmarshal number into Go struct`: `cannot patch "web" with kind Secret: "" is invalid: patch: Invalid value: [redacted]: json: cannot unmarshal number into Go struct`,
		`Invalid value: "{"a":"}","b":"CANARY"}": bad`:                                    `Invalid value: [redacted]: bad`,
		`Invalid value: "map[data:map[p:CANARY]]": bad`:                                   `Invalid value: [redacted]: bad`,
		`got map[a:] p:CANARY] instead`:                                                   `got map[redacted] instead`,
		`patch {"a":{"b":1},"p":"CANARY`:                                                  `patch [redacted]`,
		`Invalid value: 424242: must be small`:                                            `Invalid value: [redacted]: must be small`,
		`expected string, got &value.valueUnstructured{Value:424242}`:                     `expected string, got [redacted]`,
		`error found in #10 byte of ...|p":CANARY|..., bigger context ...|CANARY|...`:     `error found in #10 byte of [redacted]`,
		`admission webhook "v.example.com" denied: 'CANARY' isn't allowed`:                `admission webhook "v.example.com" denied: [redacted] isn't allowed`,
		`denied: from-values is too weak, which is true`:                                  `denied: [redacted] is too weak, which is true`,
		`dial postgres://app:CANARY@db failed, password=CANARY`:                           `dial postgres://[redacted]db failed, password=[redacted]`,
		`conflict with "kubectl-edit" using v1: .data.v`:                                  `conflict with "kubectl-edit" using v1: .data.v`,
		"job web-migrate\x1b[2J failed:\n\t* BackoffLimitExceeded\x07\u202e\x1b]0;hi\x07": `job web-migrate failed: * BackoffLimitExceeded`,
	} {
		if got := redactor.Redact(message); got != want {
			t.Errorf("Redact(%s)\n got %s\nwant %s", message, got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add(`cannot patch`, `}"] \`, `: bad`)
	f.Fuzz(func(t *testing.T, before, inside, after string) {
		const canary = "CANARY-7f3a"
		redacted := Redactor{Secrets: []string{canary}}.Redact(before + canary + after)
		if strings.Contains(redacted, canary) || redacted != Printable(redacted) {
			t.Fatalf("a known secret or a control character is left in %q", redacted)
		}
		if strings.Contains(inside+after, canary) {
			return
		}
		if redacted := Redact(`patch {"k":"` + inside + canary + `"} ` + after); strings.Contains(redacted, canary) {
			t.Fatalf("a value in a document is left in %q", redacted)
		}
	})
}

func TestNearest(t *testing.T) {
	names := []string{"helm-pending", "helm-failed", "web"}
	for typed, want := range map[string]string{"helm-pendng": "helm-pending", "failed": "helm-failed", "wbe": "web", "db": "", "postgres": ""} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
