package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/eksfix/eksfix/internal/text"
)

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]|~#!$]")
	backticks      = regexp.MustCompile("`+")
	// A ticket would turn these into links and notify people.
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "&#64;", "://", "&#58;//")
)

func escape(prose string) string {
	return entities.Replace(markdownSyntax.ReplaceAllString(prose, `\$0`))
}

// fence is a run of backticks that the text cannot close.
func fence(code string, least int) string {
	for _, run := range backticks.FindAllString(code, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeSpan(code string) string {
	mark := fence(code, 1)
	if len(mark) > 1 {
		code = " " + code + " "
	}
	return mark + code + mark
}

// bullet writes a list item, with its commands in code blocks.
func bullet(out io.Writer, label, body string) {
	lead := "- " + label
	for line := range strings.SplitSeq(body, "\n") {
		if command, isCommand := strings.CutPrefix(line, "  "); isCommand {
			fmt.Fprintf(out, "  %[1]s\n  %[2]s\n  %[1]s\n", fence(command, 3), command)
		} else {
			fmt.Fprintf(out, "%s%s\n", lead, escape(line))
		}
		lead = "  "
	}
}

func (d Document) markdown() string {
	out := &strings.Builder{}
	fmt.Fprintf(out, "## eksfix: %s\n", escape(d.headline))
	for _, f := range d.Findings {
		fmt.Fprintf(out, "\n### %s: %s\n\n%s", strings.ToUpper(string(f.Severity)), escape(f.Summary), codeSpan(f.ID))
		if len(f.CausedBy) > 0 {
			fmt.Fprintf(out, ", caused by %s", text.List(each(f.CausedBy, codeSpan)))
		}
		fmt.Fprint(out, "\n\n")
		for _, evidence := range f.Evidence {
			bullet(out, "", evidence)
		}
		for _, advice := range f.Advice {
			bullet(out, "**Advice:** ", advice)
		}
		for _, remedy := range f.Remedies {
			bullet(out, "**Remedy:** ", remedy.describe())
		}
	}
	if len(d.Results) > 0 {
		fmt.Fprint(out, "\n### Results\n\n")
	}
	for _, r := range d.Results {
		bullet(out, codeSpan(r.Finding)+": ", strings.TrimSpace(fmt.Sprintf("%s %s. %s %s", r.Remedy, r.Outcome, r.JournalID, r.Message)))
	}
	fmt.Fprint(out, "\n| Check | Status | Reason |\n|---|---|---|\n")
	for _, check := range d.Checks {
		fmt.Fprintf(out, "| %s | %s | %s |\n", escape(check.ID), check.Status, escape(text.Clean(check.Reason)))
	}
	if d.Ignored > 0 {
		fmt.Fprintf(out, "\n%s ignored.\n", text.Count(d.Ignored, "finding"))
	}
	return out.String()
}

func (r Remedy) describe() string {
	traits := "cannot be undone"
	if r.Reversible {
		traits = "can be undone"
	}
	if r.Default {
		traits += "; the default"
	}
	return fmt.Sprintf("%s %s (%s)\n  %s", r.Name, r.Summary, traits, r.Command)
}
