// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"
)

// longest bounds the quadratic comparison; nobody misspells a longer name by hand.
const longest = 64

// Hint returns `; did you mean "name"?` for the nearest of names,
// or nothing if none is near.
func Hint(word string, names []string) string {
	typed := []rune(strings.ToLower(word))
	if len(typed) > longest {
		return ""
	}
	best, least := "", len(typed)/3+2
	for _, name := range names {
		if len(name) > 4*longest {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(name)))
		if strings.HasSuffix(name, "."+word) { // only its package was left out
			d = 0
		}
		if d < len(typed) && (d < least || d == least && best != "" && name < best) {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions and replacements from a to b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
