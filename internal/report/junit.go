package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/eksfix/eksfix/internal/engine"
	"github.com/eksfix/eksfix/internal/text"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

// writeJUnit gives a case to each finding, and to each check that has none or could not finish.
func (d Document) writeJUnit(out io.Writer) error {
	suite := junitSuite{junitCounts: junitCounts{Name: "eksfix"}}
	for _, check := range d.Checks {
		cases := len(suite.Cases)
		for _, f := range d.Findings {
			if f.Check == check.ID {
				suite.addFinding(f, d.Fails(f) && !slices.ContainsFunc(d.Results, func(r Result) bool { return r.Finding == f.ID && r.Outcome == engine.Fixed }))
			}
		}
		own := junitCase{Class: check.ID, Name: check.ID}
		switch {
		case check.Status == engine.StatusError:
			own.Error, suite.Errors = &junitDetail{Message: check.Reason}, suite.Errors+1
		case check.Status == engine.StatusSkipped:
			own.Skipped, suite.Skipped = &junitDetail{Message: check.Reason}, suite.Skipped+1
		case len(suite.Cases) > cases:
			continue
		}
		suite.Cases = append(suite.Cases, own)
	}
	suite.Tests = len(suite.Cases)
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, encoded)
	}
	return err
}

func (s *junitSuite) addFinding(f Finding, fails bool) {
	lines := slices.Concat(f.Evidence, f.Advice, each(f.Remedies, Remedy.describe))
	if len(f.CausedBy) > 0 {
		lines = slices.Insert(lines, 0, "Caused by "+text.List(f.CausedBy)+".")
	}
	c := junitCase{Class: f.Check, Name: f.ID}
	if body := strings.Join(lines, "\n"); fails {
		c.Failure, s.Failures = &junitDetail{f.Summary, string(f.Severity), body}, s.Failures+1
	} else {
		c.Output = fmt.Sprintf("%s: %s\n%s", f.Severity, f.Summary, body)
	}
	s.Cases = append(s.Cases, c)
}
