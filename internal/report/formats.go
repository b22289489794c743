package report

import (
	"encoding/json"
	"io"

	"sigs.k8s.io/yaml"

	"github.com/eksfix/eksfix/pkg/checks"
)

// Write writes a report as json, yaml, markdown or junit.
func (d Document) Write(out io.Writer, format string) error {
	switch format {
	case "markdown":
		_, err := io.WriteString(out, d.markdown())
		return err
	case "junit":
		return d.writeJUnit(out)
	}
	return Encode(out, format, d)
}

// Encode writes one document as json or yaml.
func Encode[T any](out io.Writer, format string, document T) error {
	if format == "yaml" {
		encoded, err := yaml.Marshal(document)
		if err == nil {
			_, err = out.Write(encoded)
		}
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// Fails reports whether a finding is at or above the report's --fail-on.
func (d Document) Fails(f Finding) bool {
	return f.Severity == checks.Error && d.FailOn != "never" || f.Severity == checks.Warning && d.FailOn == "warning"
}
