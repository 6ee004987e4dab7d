// Package excerpt shortens users' text for messages, at a cost that does not depend on its length.
package excerpt

import (
	"strings"
	"unicode/utf8"
)

// Of returns text, or its two ends around an ellipsis if it has more than most bytes.
func Of(text string, most int) string {
	if len(text) <= most {
		return text
	}
	head, tail := most/2, len(text)-most/2
	for i := 1; i < utf8.UTFMax && head > 0 && !utf8.RuneStart(text[head]); i++ {
		head--
	}
	for i := 1; i < utf8.UTFMax && tail < len(text) && !utf8.RuneStart(text[tail]); i++ {
		tail++
	}
	return text[:head] + "…" + text[tail:]
}

// Join returns the excerpt of the joined parts, without joining all of them.
func Join(parts []string, separator string, most int) string {
	if len(parts) > 2*most {
		parts = append(parts[:most:most], parts[len(parts)-most:]...)
	}
	short := make([]string, len(parts))
	for i, part := range parts {
		short[i] = Of(part, most+2*utf8.UTFMax)
	}
	return Of(strings.Join(short, separator), most)
}
