package explain

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eksfix/eksfix/internal/text"
	"github.com/eksfix/eksfix/pkg/checks"
)

// passage is a phrase with the text on each side, its wrapped lines joined again.
type passage struct {
	before, phrase, after string
	// cut means that before does not go back to the start of the input.
	cut bool
}

var usualWidths = []int{40, 60, 72, 80, 100, 120}

func newPassage(window []byte, from, to int, cut bool) passage {
	lines := bytes.SplitAfter(window, []byte("\n"))
	width := func(i int) int {
		if i < 0 || i >= len(lines) {
			return 0
		}
		return utf8.RuneCount(bytes.TrimSuffix(lines[i], []byte("\n")))
	}
	// Lines of one width that start alike are repeats, not a wrapped line.
	continues := func(i int) bool {
		return width(i) == width(i+1) && i >= 0 && !bytes.HasPrefix(lines[i+1], lines[i][:min(len(lines[i]), 8)])
	}
	repeats := func(i int) bool { return width(i) == width(i+1) && !continues(i) }
	window, end := bytes.Clone(window), 0
	for i, line := range lines[:len(lines)-1] {
		end += len(line)
		// A terminal wraps every line at one width, in mid-word if need be; a formatter wraps at spaces.
		switch w := width(i); {
		case w >= 20 && width(i+1) > 0 && width(i+1) <= w && (continues(i-1) || continues(i) || slices.Contains(usualWidths, w) && !repeats(i-1) && !repeats(i)):
			window[end-1] = 0
		case end > from && end <= to:
			window[end-1] = ' '
		}
	}
	joined := func(part []byte) string { return strings.ReplaceAll(string(part), "\x00", "") }
	return passage{joined(window[:from]), joined(window[from:to]), joined(window[to:]), cut}
}

var outerMarks = strings.NewReplacer(string(innerBreak), "\n", string(innerQuote), `"`)

// subject fills each field from the first pattern that has it, going by the match nearest to the phrase.
func (p passage) subject(patterns []*regexp.Regexp) (subject checks.Subject) {
	const farthest = 800
	before, after := p.before[max(len(p.before)-farthest, 0):], p.after[:min(len(p.after), farthest)]
	around := outerMarks.Replace(before + p.phrase + after)
	fields := map[string]*string{"name": &subject.Name, "namespace": &subject.Namespace, "kind": &subject.Kind, "release": &subject.Release}
	for _, pattern := range patterns {
		// Newlines and spaces are both one byte, so the phrase stays where it is.
		matches := pattern.FindAllStringSubmatchIndex(around, -1)
		if matches == nil {
			matches = pattern.FindAllStringSubmatchIndex(strings.ReplaceAll(around, "\n", " "), -1)
		}
		if matches == nil {
			continue
		}
		distance := func(match []int) int { return max(len(before)-match[1], match[0]-len(before)-len(p.phrase), 0) }
		nearest := slices.MinFunc(matches, func(a, b []int) int { return distance(a) - distance(b) })
		for i, group := range pattern.SubexpNames() {
			if field := fields[group]; field != nil && *field == "" && nearest[2*i] >= 0 {
				*field = text.Truncate(text.Clean(around[nearest[2*i]:nearest[2*i+1]]), 253)
			}
		}
	}
	return subject
}

// quote returns the message that holds the phrase, out of any string that wraps it, and redacted.
func (p passage) quote(subject checks.Subject) string {
	start := strings.LastIndexByte(p.before, '\n')
	before := p.before[start+1:]
	after, _, _ := strings.Cut(p.after, "\n")
	// Where quotes may have opened out of sight, nothing tells a value from the words between values.
	adrift := start < 0 && p.cut || strings.Count(before, "}") > strings.Count(before, "{")
	if !adrift && strings.Count(before, `"`)%2 == 1 {
		before = before[strings.LastIndexByte(before, '"')+1:]
		after, _, _ = strings.Cut(after, `"`)
	}
	if i := strings.LastIndex(" "+before, " b'"); i >= 0 {
		before, after = before[i+2:], strings.TrimSuffix(strings.TrimSpace(after), "'")
	}
	after, _, _ = strings.Cut(after, string(innerBreak))
	redactor := text.Redactor{Names: []string{subject.Name, subject.Namespace, subject.Release}}
	quoted := redactor.Redact(outerMarks.Replace(before + p.phrase + after))
	if !adrift && bytes.Contains(squash(quoted), squash(p.phrase)[:keyLength]) {
		return quoted
	}
	rest := outerMarks.Replace(p.phrase + after)
	return "… " + redactor.Redact(rest[:strings.IndexAny(rest+`"`, `"'`)])
}
