package explain

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/eksfix/eksfix/pkg/checks"
)

const (
	// keyLength is how many letters of a phrase the first filter looks at.
	keyLength  = 6
	longestGap = 300
	// nearby and closeBy are how far, in letters, Near and Unless reach.
	nearby  = 700
	closeBy = 200
)

// letters maps a byte to its lower case if it is a letter or a digit, and else to zero.
var letters = func() (table [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789") {
		table[c], table[unicode.ToUpper(rune(c))] = c, c
	}
	return table
}()

func squash(s string) (squashed []byte) {
	for _, c := range []byte(s) {
		if letters[c] != 0 {
			squashed = append(squashed, letters[c])
		}
	}
	return squashed
}

// phrase is the squashed pieces between a phrase's gaps.
type phrase [][]byte

func parsePhrases(sources []string) (phrases []phrase) {
	for _, source := range sources {
		var p phrase
		for piece := range strings.SplitSeq(source, "...") {
			p = append(p, squash(piece))
		}
		phrases = append(phrases, p)
	}
	return phrases
}

// length measures the phrase at the start of the squashed text; zero if it is not there.
func (p phrase) length(squashed []byte) int {
	if !bytes.HasPrefix(squashed, p[0]) {
		return 0
	}
	end := len(p[0])
	for _, piece := range p[1:] {
		i := bytes.Index(squashed[end:min(len(squashed), end+longestGap+len(piece))], piece)
		if i < 0 {
			return 0
		}
		end += i + len(piece)
	}
	return end
}

func anyIn(phrases []phrase, squashed []byte) bool {
	return slices.ContainsFunc(phrases, func(p phrase) bool {
		i := bytes.Index(squashed, p[0])
		return i >= 0 && p.length(squashed[i:]) > 0
	})
}

// rule is a signature, ready to match.
type rule struct {
	checks.Signature
	check        string
	order        int
	near, unless []phrase
	subjects     []*regexp.Regexp
	// examined counts the messages whose subject was worked out, and seen says which cause each distinct one gave.
	examined int
	seen     map[uint64]*Cause
}

type trigger struct {
	phrase
	*rule
}

// index finds phrases by their first letters, at a fixed cost for each letter of the input.
type index struct {
	maybe    [1 << 16]bool
	triggers map[uint64][]trigger
}

const keyMask = 1<<(8*keyLength) - 1

func slot(key uint64) uint64 { return key * 0x9e3779b97f4a7c15 >> 48 }

func newIndex(all []checks.Check) (*index, error) {
	x, order := &index{triggers: map[uint64][]trigger{}}, 0
	for _, check := range all {
		for _, signature := range check.Signatures {
			var subjects []*regexp.Regexp
			for _, source := range signature.Subjects {
				// A wrapped line may have lost the space at its break.
				pattern, err := regexp.Compile(optionalSpaces.ReplaceAllString(source, `$1\s*$2`))
				if err != nil {
					return nil, fmt.Errorf("a signature of check %s has a bad subject: %w", check.ID, err)
				}
				subjects = append(subjects, pattern)
			}
			order++
			r := &rule{
				Signature: signature, check: check.ID, order: order, near: parsePhrases(signature.Near), unless: parsePhrases(signature.Unless),
				subjects: subjects, seen: map[uint64]*Cause{},
			}
			for _, p := range parsePhrases(signature.Phrases) {
				if len(p[0]) < keyLength {
					return nil, fmt.Errorf("a signature of check %s starts with %q, which is shorter than %d letters", check.ID, p[0], keyLength)
				}
				var key uint64
				for _, c := range p[0][:keyLength] {
					key = key<<8 | uint64(c)
				}
				x.maybe[slot(key)], x.triggers[key] = true, append(x.triggers[key], trigger{p, r})
			}
		}
	}
	return x, nil
}

// optionalSpaces finds a space between two literal words of a pattern.
var optionalSpaces = regexp.MustCompile(`([a-zA-Z:",]) ([a-z"])`)
