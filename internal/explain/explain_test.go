package explain

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/eksfix/eksfix/pkg/checks"
	"github.com/eksfix/eksfix/pkg/state"
)

func read(t testing.TB, log string) []Cause {
	t.Helper()
	causes, err := Read(strings.NewReader(log), checks.Builtin(), state.Shell{})
	if err != nil {
		t.Fatal(err)
	}
	return causes
}

func eachLine(log string, change func(string) string) (changed string) {
	for line := range strings.Lines(log) {
		changed += change(strings.TrimSuffix(line, "\n")) + "\n"
	}
	return changed
}

func prefixed(prefix string) func(string) string {
	return func(log string) string { return eachLine(log, func(line string) string { return prefix + line }) }
}

func wrapped(log string) string { return ansi.Hardwrap(log, 60, true) }

var untidy = map[string]func(string) string{
	"clean":      func(log string) string { return log },
	"CRLF":       strings.NewReplacer("\n", "\r\n").Replace,
	"colour":     strings.NewReplacer(" ", "\x1b[0m \x1b[1;31m").Replace,
	"timestamps": prefixed("2026-03-04T10:11:12.1234567Z "),
	"GitHub":     prefixed("deploy\tRun helm\t2026-03-04T10:11:12.1234567Z ##[error]"),
	"Terraform":  func(log string) string { return prefixed("│ ")(ansi.Wordwrap(log, 78, "")) },
	"Python": func(log string) string {
		return "Error: b'" + strings.NewReplacer(`\`, `\\`, "\n", `\n`, "'", `\'`).Replace(log) + "'"
	},
	"JSON": func(log string) string {
		encoded, _ := json.Marshal(map[string]string{"level": "error", "msg": log, "token": "hunter2"})
		return string(encoded)
	},
	"no-break spaces":          func(log string) string { return strings.ReplaceAll(log, " ", "\u00a0") },
	"carriage returns":         func(log string) string { return "50%\r" + strings.ReplaceAll(log, "\n", "\r") },
	"wrapped in mid-word":      wrapped,
	"wrapped under timestamps": func(log string) string { return prefixed("[10:11:12] ")(wrapped(log)) },
	"deep in one long line": func(log string) string {
		return strings.Repeat("fine ", 26200) + strings.ReplaceAll(log, "\n", " ") + strings.Repeat("fine ", 9000)
	},
}

func TestMessages(t *testing.T) {
	corpus, err := os.ReadFile("testdata/messages.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range strings.Split(string(corpus), "\n== ")[1:] {
		want, log, _ := strings.Cut(entry+"\n", "\n")
		for form, spoil := range untidy {
			got, causes := "-", read(t, spoil(log))
			if len(causes) > 0 {
				got = strings.TrimSpace(causes[0].Check + " " + causes[0].Subject)
			}
			if got != want || strings.Contains(fmt.Sprint(causes), "hunter2") {
				t.Errorf("%s: want %q, got %q from:\n%s", form, want, got, log)
			}
		}
	}
}

func TestRepeatsFoldAndEchoesDrop(t *testing.T) {
	const failure = "Error: failed calling webhook \"a.example.com\": failed to call webhook: EOF\n"
	causes := read(t, "Error: UPGRADE FAILED: context deadline exceeded\n"+strings.Repeat(failure, 5000))
	if len(causes) != 1 || causes[0].Count != 5000 || causes[0].LineNumber != 2 || causes[0].Line != strings.TrimSpace(failure) {
		t.Fatalf("want the webhook once, from line 2, with 5000 messages; got %+v", causes)
	}
}

func TestQuotedLinesHoldNoSecret(t *testing.T) {
	for _, log := range []string{
		`Error: UPGRADE FAILED: cannot patch "web" with kind Secret: "" is invalid: patch: Invalid value: "{\"stringData\":{\"password\":\"hunter2\",\"pin\":1}}": cannot convert`,
		`patch {"stringData":{"note":"a b","password":"hunter2"}} failed calling webhook "a.example.com"`,
		`level=error msg="failed calling webhook" token="hunter2"`,
		`helm upgrade web --set db.password=hunter2: another operation (install/upgrade/rollback) is in progress`,
		`{"a":"` + strings.Repeat("x", 3000) + `","password":"hunter2"} failed calling webhook "a.example.com" {"token":"hunter2"}`,
	} {
		for form, spoil := range untidy {
			if causes := read(t, spoil(log+"\n")); len(causes) == 0 || strings.Contains(fmt.Sprint(causes), "hunter2") {
				t.Errorf("%s: want a cause without the secret, got %+v", form, causes)
			}
		}
	}
}

func TestInputThatIsNoLog(t *testing.T) {
	for log, want := range map[string]error{"": ErrEmpty, "\r\n": ErrEmpty, "\x7fELF\x02\x01\x01\x00\x00\x00": ErrBinary} {
		if _, err := Read(strings.NewReader(log), checks.Builtin(), state.Shell{}); !errors.Is(err, want) {
			t.Errorf("%q: want %v, got %v", log, want, err)
		}
	}
}

func TestMemoryIsFlat(t *testing.T) {
	allocated := func(size int) uint64 {
		log := strings.Repeat("all is well ", size/12)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read(t, log)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(1<<20), allocated(32<<20); large > small+1<<20 {
		t.Fatalf("1 MiB took %d bytes, and 32 MiB %d", small, large)
	}
}

// Every message that a runbook shows must lead explain back to that check.
func TestRunbooksAreRecognised(t *testing.T) {
	for _, check := range checks.Builtin() {
		_, section, _ := strings.Cut(check.Runbook, "## What you see\n")
		section, _, _ = strings.Cut(section, "\n## ")
		if !slices.ContainsFunc(read(t, section), func(c Cause) bool { return c.Check == check.ID }) {
			t.Errorf("explain does not name %s for:%s", check.ID, section)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("\x1b[31m│ b'failed calling webhook \\\"a\\u00e9\\n")
	f.Fuzz(func(t *testing.T, log string) {
		causes, _ := Read(strings.NewReader(log), checks.Builtin(), state.Shell{})
		for _, cause := range causes {
			if strings.ContainsFunc(cause.Line+cause.Subject, unicode.IsControl) {
				t.Fatalf("a control character got through: %+v", cause)
			}
		}
	})
}
