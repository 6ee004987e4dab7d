package suggest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHintNamesTheNearest(t *testing.T) {
	names := []string{"Walk", "Wait", "Talk", "SeesEnemy", "Größe", "x", "geometry.Vec"}
	for word, want := range map[string]string{
		"walk": "Walk", "Wlak": "Walk", "SeeEnemies": "SeesEnemy", "Grösse": "Größe", "Balk": "Talk", "Vec": "geometry.Vec",
	} {
		assert.Equal(t, `; did you mean "`+want+`"?`, Hint(word, names), word)
	}
	for _, word := range []string{"", "y", "Retreat", strings.Repeat("Walk", 1000)} {
		assert.Empty(t, Hint(word, names))
	}
}
