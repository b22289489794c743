package remedies

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eksfix/eksfix/internal/manifest"
	"github.com/eksfix/eksfix/internal/sources"
	"github.com/eksfix/eksfix/internal/text"
)

// describeLoss says what deleting an object takes with it, and whether that is data.
func describeLoss(entry manifest.Entry, live sources.Live) (what string, precious bool) {
	switch {
	case sources.IsCRD(entry.Object) && live.Exists && live.Resources >= 0:
		return fmt.Sprintf("%s, with its %s", entry, text.Count(live.Resources, "custom resource")), live.Resources > 0
	case sources.IsCRD(entry.Object):
		return entry.String() + ", with all its custom resources", true
	case entry.DeletesClaims:
		return entry.String() + ", with its PersistentVolumeClaims", true
	case entry.Group != "":
	case entry.Kind == "Namespace":
		return entry.String() + ", with everything in it", true
	case entry.Kind == "PersistentVolumeClaim", entry.Kind == "PersistentVolume":
		return entry.String() + ", with its data", true
	}
	return entry.String(), false
}

func costliestFirst(entries []manifest.Entry) []manifest.Entry {
	rank := func(entry manifest.Entry) int {
		if _, precious := describeLoss(entry, sources.Live{}); precious {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b manifest.Entry) int { return cmp.Compare(rank(a), rank(b)) })
}
