// Package harnesstest checks what every example promises.
package harnesstest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/examples/internal/harness"
)

// Run runs an example and returns its report.
func Run(t *testing.T, example harness.Example, args ...string) string {
	t.Helper()
	var report strings.Builder
	require.NoError(t, example.Run(args, &report))
	return report.String()
}

// Check tests that the seed decides an example's run, that it can be drawn,
// and, if it saves, that a loaded game ends as an unbroken one does.
func Check(t *testing.T, example harness.Example) {
	t.Run("the seed decides the run", func(t *testing.T) {
		// The first line names the seed, and so would differ anyway.
		body := func(seed string) string {
			_, body, _ := strings.Cut(Run(t, example, "-frames", "600", "-seed", seed), "\n")
			return body
		}
		assert.Equal(t, body("7"), body("7"))
		assert.NotEqual(t, body("7"), body("8"))
	})
	t.Run("it is drawn", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "film.gif")
		Run(t, example, "-agents", "1", "-frames", "4", "-gif", file)
		film, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, "GIF89a", string(film[:6]))
	})
	if !example.Saves {
		return
	}
	t.Run("a loaded game carries on", func(t *testing.T) {
		digest := func(args ...string) string {
			report := Run(t, example, args...)
			return report[strings.LastIndex(report, "digest"):]
		}
		file := filepath.Join(t.TempDir(), "save.json")
		digest("-frames", "300", "-save", file)
		assert.Equal(t, digest("-frames", "600"), digest("-load", file, "-frames", "300"))
	})
}
