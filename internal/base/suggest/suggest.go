// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A hint is a courtesy, so there is none where the search would be dear.
// Within these limits one takes a millisecond or two at worst.
const (
	// longest is in bytes; nobody misspells a longer name by hand.
	longest  = 128
	maxNames = 2000
	// maxWork bounds the pairs of characters that are compared.
	maxWork = 500_000
)

// Hint returns `; did you mean "name"?` for the nearest of names,
// or nothing if none is near. The order of names does not matter.
func Hint(word string, names []string) string {
	if len(word) > longest || len(names) > maxNames {
		return ""
	}
	var typedRunes, nameRunes [longest]rune
	typed := lower(typedRunes[:0], word)
	reach, work := min(len(typed)/3+1, len(typed)-1), 0
	best, least := "", reach+1
	for _, name := range names {
		if len(name) > longest {
			continue
		}
		d := least + 1
		if rest, ends := strings.CutSuffix(name, word); ends && strings.HasSuffix(rest, ".") && !strings.ContainsAny(rest, "[*") {
			d = 0 // only its package was left out
		} else if length := utf8.RuneCountInString(name); max(length-len(typed), len(typed)-length) <= reach {
			if work += length * len(typed); work > maxWork {
				return ""
			}
			d = distance(typed, lower(nameRunes[:0], name))
		}
		if d < least || d == least && best != "" && name < best {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// Key is [Hint] among the keys of a map, which it does not list if they are too many.
func Key[V any](word string, known map[string]V) string {
	if len(known) > maxNames {
		return ""
	}
	return Hint(word, slices.Collect(maps.Keys(known)))
}

func lower(runes []rune, text string) []rune {
	for _, r := range text {
		runes = append(runes, unicode.ToLower(r))
	}
	return runes
}

// distance counts the insertions, deletions and replacements from a to b.
func distance(a, b []rune) int {
	var cells [longest + 1]int
	row := cells[:len(b)+1]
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
