package excerpt

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOfKeepsBothEndsAndWholeCharacters(t *testing.T) {
	assert.Equal(t, "abcdef", Of("abcdef", 6))
	assert.Equal(t, "abc…efg", Of("abcdefg", 6))
	assert.Equal(t, "守…衛", Of("守守守衛衛衛", 10))
}

func TestJoinIsTheExcerptOfTheWhole(t *testing.T) {
	long := "<" + strings.Repeat("é", 100) + ">"
	for _, parts := range [][]string{nil, {"a", "b"}, {long}, {"a", long, "b"}, {long, long}, slices.Repeat([]string{"a", "", "bc"}, 50)} {
		assert.Equal(t, Of(strings.Join(parts, "/"), 20), Join(parts, "/", 20))
	}
}
