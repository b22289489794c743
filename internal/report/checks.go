package report

import (
	"fmt"
	"strings"
)

// CheckInfo describes a check.
type CheckInfo struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Remedies []string `json:"remedies"`
	Runbook  string   `json:"runbook,omitempty"`
}

// Checks lists checks with their remedies.
func (p *Page) Checks(listed []CheckInfo) {
	width := 0
	for _, check := range listed {
		width = max(width, len(check.ID)+2)
	}
	for _, check := range listed {
		p.para("", p.strong.Render(fmt.Sprintf("%-*s", width, check.ID)), p.plain, check.Title)
		if len(check.Remedies) > 0 {
			p.para(strings.Repeat(" ", width), "", p.faint, "Remedies: "+strings.Join(check.Remedies, ", "))
		}
	}
}
