package text

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	cut = "[redacted]"
	// Only the start of a message is shown, so only the start is worth the work.
	longestMessage = 600
	longestScanned = 16 << 10
	// Shorter values, such as "true" or "8080", are ordinary words in any message.
	shortestSecret = 6
)

var (
	// What Kubernetes and Helm write before a quoted name, as opposed to a quoted value.
	beforeName = regexp.MustCompile(`(?i)(?:^|\W)(?:release|upgrade|rollback|patch|webhook|service|services|namespace|namespaces|kind|version|` +
		`conflicts? with|subresource|secret|secrets|configmap|configmaps|serviceaccount|container|image|resource|API group|` +
		`[a-z]+\.(?:apps|batch|[a-z.]+\.io)|CustomResourceDefinition) $`)
	plainName = regexp.MustCompile(`^[\w.:/@-]{0,253}$`)

	// Values that decoders and validators print without quotes.
	bareValues = []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:invalid|unsupported|duplicate) value: )[^\s"\[:][^\s:]*`),
		regexp.MustCompile(`(unmarshal number )[-\d]\S*`),
		regexp.MustCompile(`(\bgot )[-\d&]\S*`),
		regexp.MustCompile(`(?i)((?:password|passwd|secret|token|api_?key|access_?key)\w*=)\S+`),
		regexp.MustCompile(`(://)[^\s/@]+@`),
		regexp.MustCompile(`(?i)(bearer )\S{8,}`),
	}
	// Older API servers quote the bytes around a JSON error between these marks.
	jsonExcerpt = regexp.MustCompile(`\.\.\.\|.*`)
)

// Redactor cuts what may be a secret out of an error message.
type Redactor struct {
	// Names are safe to show, even in quotes.
	Names []string
	// Secrets are cut wherever they stand, unless they are part of a name.
	Secrets []string
}

// Redact cuts embedded documents and quoted values from a message.
func Redact(message string) string { return Redactor{}.Redact(message) }

// Redact cuts embedded documents, quoted values and known secrets from a message.
func (r Redactor) Redact(message string) string {
	message = r.cutSecrets(message)
	message = Clean(message[:min(len(message), longestScanned)])
	message = jsonExcerpt.ReplaceAllString(message, cut)
	message = r.cutEnclosed(message)
	for _, pattern := range bareValues {
		message = pattern.ReplaceAllString(message, "${1}"+cut)
	}
	return Truncate(message, longestMessage)
}

func (r Redactor) cutSecrets(message string) string {
	var present []string
	for _, secret := range r.Secrets {
		secret = strings.TrimSpace(secret)
		inName := func(name string) bool { return strings.Contains(name, secret) }
		if len(secret) >= shortestSecret && strings.Contains(message, secret) && !slices.ContainsFunc(r.Names, inName) {
			present = append(present, secret)
		}
	}
	// Longest first, so that a secret that holds another leaves no tail behind.
	slices.SortFunc(present, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, secret := range present {
		message = strings.ReplaceAll(message, secret, cut)
	}
	return message
}

func (r Redactor) cutEnclosed(message string) string {
	var out strings.Builder
	for i := 0; i < len(message); {
		end := enclosureEnd(message, i)
		switch {
		case end == i:
			out.WriteByte(message[i])
			end++
		case r.isName(message[max(0, i-64):i], message[i:end]):
			out.WriteString(message[i:end])
		default:
			out.WriteString(cut)
		}
		i = end
	}
	return out.String()
}

func (r Redactor) isName(before, enclosed string) bool {
	if len(enclosed) < 2 || enclosed[0] != '"' || !strings.HasSuffix(enclosed, `"`) {
		return false
	}
	inner := enclosed[1 : len(enclosed)-1]
	return inner == "" || slices.Contains(r.Names, inner) || plainName.MatchString(inner) && beforeName.MatchString(before)
}

// enclosureEnd returns where the string or document that opens at start ends,
// or start if none opens there. One that never closes runs to the end.
func enclosureEnd(s string, start int) int {
	switch c := s[start]; {
	case c == '"', c == '`':
		return quoteEnd(s, start)
	case c == '\'' && (start == 0 || strings.IndexByte(" (=:[,", s[start-1]) >= 0):
		return quoteEnd(s, start)
	case c == '{':
		return bracketEnd(s, start, '{', '}')
	case c == '[' && strings.HasSuffix(s[:start], "map"):
		return bracketEnd(s, start, '[', ']')
	}
	return start
}

func quoteEnd(s string, start int) int {
	for i := start + 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '{':
			// A document in quotes does not always have its own quotes escaped.
			i = bracketEnd(s, i, '{', '}') - 1
		case s[start]:
			return i + 1
		}
	}
	return len(s)
}

// bracketEnd errs on the long side: a closing bracket inside a value must not
// end the cut early, so it runs to the last one in the message.
func bracketEnd(s string, start int, opening, closing byte) int {
	last := strings.LastIndexByte(s, closing)
	if last < start {
		return len(s)
	}
	if enclosed := s[start : last+1]; strings.Count(enclosed, string(opening)) > strings.Count(enclosed, string(closing)) {
		return len(s)
	}
	return last + 1
}
