package suggest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHintNamesTheNearest(t *testing.T) {
	names := []string{"Walk", "Wait", "Talk", "SeesEnemy", "Größe", "x", "geometry.Vec", "[]geometry.Vec"}
	for word, want := range map[string]string{
		"walk": "Walk", "Wlak": "Walk", "SeeEnemies": "SeesEnemy", "Grösse": "Größe", "Balk": "Talk", "Vec": "geometry.Vec",
	} {
		assert.Equal(t, `; did you mean "`+want+`"?`, Hint(word, names), word)
	}
	for _, word := range []string{"", "y", "Retreat", strings.Repeat("Walk", 1000)} {
		assert.Empty(t, Hint(word, names))
	}
}

func TestHintGivesUpWhereTheSearchWouldBeDear(t *testing.T) {
	names := func(count int, prefix string) map[string]bool {
		all := map[string]bool{}
		for i := range count {
			all[fmt.Sprint(prefix, i)] = true
		}
		return all
	}
	long := strings.Repeat("x", 100)
	assert.Equal(t, `; did you mean "FetchWater7"?`, Key("FetchWoter7", names(maxNames, "FetchWater")))
	assert.Empty(t, Key("FetchWoter7", names(maxNames+1, "FetchWater")))
	assert.NotEmpty(t, Key(long, names(10, long)))
	assert.Empty(t, Key(long, names(100, long)))
}
