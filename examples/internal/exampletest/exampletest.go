// Package exampletest holds what the tests of several examples share.
package exampletest

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/inspector"
	"github.com/archebt/arche-bt/internal/base/pool"
)

// Spell is one run of a task, from the frame of its start to that in which the tree went on.
type Spell struct {
	Task     string
	From, To int64
	// End is the outcome or "interrupted". It is empty, and To is 0, while the task runs.
	End string
}

// Record returns a list that grows by each task that an agent starts.
func Record(ai *bttask.Plugin, agent ecs.Entity) *[]Spell {
	var spells []Spell
	running := map[string]int{}
	ai.Observe(agent, func(step bttask.Step) {
		if step.Kind != blueprint.KindTask {
			return
		}
		if step.Event == bttask.Entered {
			running[step.Node] = len(spells)
			spells = append(spells, Spell{Task: step.Name, From: step.Frame})
		} else if i, ok := running[step.Node]; ok {
			spells[i].To, spells[i].End = step.Frame, string(step.Outcome)
			if step.Event == bttask.Interrupted {
				spells[i].End = string(step.Event)
			}
		}
	})
	return &spells
}

// Repeats checks that the seed, and only the seed, decides an example's report, and that
// its animation and its recording can be made without changing it. It returns the report for the default seed.
func Repeats(t *testing.T, example harness.Example) string {
	t.Helper()
	run := func(args ...string) string {
		var out strings.Builder
		require.NoError(t, example.Run(args, &out))
		_, report, _ := strings.Cut(out.String(), "\n") // the first line names the seed
		return report
	}
	report := run()
	assert.Equal(t, report, run())
	assert.NotEqual(t, report, run("-seed", "2"))
	file := filepath.Join(t.TempDir(), "run.rec")
	watched := run("-frames", "90", "-gif", filepath.Join(t.TempDir(), "film.gif"), "-record", file)
	assert.Contains(t, watched, "arche-bt replay "+file)
	assert.Equal(t, run("-frames", "90"), regexp.MustCompile("\nTo look back: .*\n").ReplaceAllString(watched, ""))
	replay, err := inspector.Replay(file)
	require.NoError(t, err)
	assert.NoError(t, replay.Close())
	return report
}

// ResumesInAnotherProcess checks that the program in the current folder, saved half way
// and loaded by another process, ends on the same digest as if it had run on.
func ResumesInAnotherProcess(t *testing.T) {
	t.Helper()
	program, save := filepath.Join(t.TempDir(), "example.exe"), filepath.Join(t.TempDir(), "save.json")
	lastLine := func(name string, args ...string) string {
		out, err := exec.Command(name, args...).CombinedOutput()
		require.NoError(t, err, string(out))
		lines := strings.Split(strings.TrimSpace(string(out)), "\n")
		return lines[len(lines)-1]
	}
	lastLine("go", "build", "-o", program, ".")
	for _, settings := range [][]string{nil, {"-agents", "300", "-seed", "5"}} {
		unbroken := lastLine(program, append(settings, "-frames", "600")...)
		require.Contains(t, unbroken, "digest")
		lastLine(program, append(settings, "-frames", "300", "-save", save)...)
		assert.Equal(t, unbroken, lastLine(program, "-load", save, "-frames", "300"), settings)
	}
}

// SameForAnyWorkers checks that their number does not show in the report on a crowd, even if they share the least work.
func SameForAnyWorkers(t *testing.T, example harness.Example) {
	t.Helper()
	defer func(was bool) { pool.Eager = was }(pool.Eager)
	pool.Eager = true
	var one, three strings.Builder
	require.NoError(t, example.Run([]string{"-agents", "200", "-frames", "300"}, &one))
	require.NoError(t, example.Run([]string{"-agents", "200", "-frames", "300", "-workers", "3"}, &three))
	assert.Equal(t, one.String(), three.String())
}
