// Package eksfix holds the product's version.
package eksfix

import (
	_ "embed"
	"regexp"
)

// Helm needs the version written out in plugin.yaml, so everything else reads it from there.
//
//go:embed plugin.yaml
var pluginManifest string

// Version is the semantic version, without a leading "v".
func Version() string {
	return regexp.MustCompile(`(?m)^version: *(\S+)`).FindStringSubmatch(pluginManifest)[1]
}
