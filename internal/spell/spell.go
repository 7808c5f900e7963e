// Package spell finds the name that was probably meant.
package spell

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is most like typed, and whether it is near enough to be a slip.
func Nearest(typed string, known []string) (nearest string, slip bool) {
	typed = strings.ToLower(typed[:min(len(typed), 100)])
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	least := 0
	for i, name := range known {
		meant := strings.ToLower(name)
		edits := levenshtein.ComputeDistance(typed, meant)
		if edits == 2 && slices.Equal(letters(typed), letters(meant)) {
			edits = 1 // two letters were swapped
		}
		if i == 0 || edits < least {
			nearest, least = name, edits
		}
	}
	return nearest, nearest != "" && least <= len(nearest)/3+1
}
