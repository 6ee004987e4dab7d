package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var settings = harness.Settings{Agents: 9, Seed: 1}

// edited returns guard.json with pairs of old and new text swapped.
func edited(t *testing.T, swaps ...string) []byte {
	data, err := builtIn.ReadFile("guard.json")
	require.NoError(t, err)
	return []byte(strings.NewReplacer(swaps...).Replace(string(data)))
}

func parse(t *testing.T, data []byte) *bp.Tree {
	source, err := bp.Unmarshal(data, nil, "guard.json")
	require.NoError(t, err)
	return source
}

// duel is one guard, and one intruder that the test places.
type duel struct {
	*game
	frame           func() error
	guard, intruder ecs.Entity
}

func newDuel(t *testing.T, source *bp.Tree) duel {
	g := newGame(settings)
	run, err := g.runOn(source)
	require.NoError(t, err)
	return cast(g, run)
}

func cast(g *game, run *harness.Game) duel {
	d := duel{g, run.Update, g.newGuard(space.V(18, 18)), g.world.NewEntity(g.bodies.ID(), g.courses.ID(), g.intruders.ID())}
	g.intruders.Get(d.intruder).Health = fullHealth
	g.ai.MustStart(d.guard, g.ai.Trees()[0])
	return d
}

// at runs one frame for each distance of the intruder, and names the guard's task after each.
func (d duel) at(t *testing.T, distances ...float64) string {
	var tasks []string
	for _, distance := range distances {
		d.bodies.Get(d.guard).At = space.V(18, 18)
		d.bodies.Get(d.intruder).At = space.V(18+distance, 18)
		require.NoError(t, d.frame())
		status, _ := d.ai.Inspect(d.guard)
		tasks = append(tasks, status.Branches[0].Node.Name)
	}
	return strings.Join(tasks, " ")
}

func TestTheSeedDecidesTheRun(t *testing.T) { exampletest.Repeats(t, example) }

func TestASaveResumesInAnotherProcess(t *testing.T) { exampletest.ResumesInAnotherProcess(t) }

func TestTheTaskFollowsTheDistanceAtTheNextUpdate(t *testing.T) {
	d := newDuel(t, parse(t, edited(t)))
	assert.Equal(t, "Idle Idle Chase Chase Attack Attack", d.at(t, 9, 5.1, 5, 2.1, 2, 1))
	assert.Equal(t, "Attack Chase Chase Idle", d.at(t, 2, 2.1, 5, 5.1))
	assert.Equal(t, "Attack Idle", d.at(t, 1, 9))
}

func TestChoosingTheRunningLeafAgainDoesNotRestartIt(t *testing.T) {
	d := newDuel(t, parse(t, edited(t)))
	starts := 0
	d.ai.Observe(d.guard, func(step bttask.Step) {
		if step.Kind == bp.KindTask && step.Event == bttask.Entered {
			starts++
		}
	})
	for frame := 0; frame < 90; frame++ {
		d.at(t, 1)
		require.Equal(t, fullHealth-25*float64(1+frame/30), d.intruders.Get(d.intruder).Health, "a blow each half second")
	}
	assert.Equal(t, 1, starts)
}

func TestTheFileBehavesAsTheSameTreeInGo(t *testing.T) {
	inGo := bp.NewTree("guard", bp.Forever(bp.ReactiveSelector(
		bp.While(bp.Leaf("TargetWithin").With(Within{Range: 3}), bp.Leaf("Attack").With(Attack{Damage: 40, Every: 250 * time.Millisecond})),
		bp.While(bp.Leaf("TargetSeen"), bp.Leaf("Chase").With(Chase{Speed: 4})),
		bp.Leaf("Idle"),
	)))
	savedAgain := func(source *bp.Tree) *bp.Tree {
		data, err := bp.Marshal(source)
		require.NoError(t, err)
		return parse(t, data)
	}
	history := func(source *bp.Tree) (places []Body) {
		g := newGame(settings)
		g.populate(g.ai.MustCompile(source))
		for range 10 {
			for range harness.Rate {
				g.update()
			}
			for guard := range g.ai.Agents() {
				places = append(places, *g.bodies.Get(guard))
			}
		}
		return places
	}
	// None of these values is a port's default, so a parameter that got lost would show.
	inFile := parse(t, edited(t, `"range": 2`, `"range": 3`, `"damage": 25`, `"damage": 40`, "500ms", "250ms", `"speed": 3`, `"speed": 4`))

	want := history(inGo)
	assert.Equal(t, want, history(inFile))
	assert.Equal(t, want, history(savedAgain(inFile)))
	assert.Equal(t, want, history(savedAgain(inGo)))
	assert.NotEqual(t, want, history(parse(t, edited(t))))
}

func TestTheRangeInTheFileDecidesWhereAttackBegins(t *testing.T) {
	d := newDuel(t, parse(t, edited(t, `"range": 2`, `"range": 3.5`)))
	assert.Equal(t, "Idle Chase Attack", d.at(t, 6, 3.6, 3.5))
}

func TestALoadErrorNamesTheNode(t *testing.T) {
	for _, c := range []struct{ old, mistake, place, cause string }{
		{`"Chase"`, `"Chace"`, "guard.json:13", `"Chase"`},
		{`"range": 2`, `"range": "far"`, "guard.json:8", "TargetWithin"},
		{`"damage"`, `"damages"`, "guard.json:9", "Attack"},
	} {
		_, err := newGame(settings).runOn(parse(t, edited(t, c.old, c.mistake)))
		assert.ErrorContains(t, err, c.place)
		assert.ErrorContains(t, err, c.cause)
	}
}

func TestEditsReachRunningGuardsAndBadOnesDoNot(t *testing.T) {
	folder := t.TempDir()
	save := func(data []byte) { require.NoError(t, os.WriteFile(filepath.Join(folder, "guard.json"), data, 0o666)) }
	save(edited(t))
	watcher := bp.Watch(os.DirFS(folder), "guard.json", bp.Load)
	watcher.Interval = 0
	var log strings.Builder
	g := newGame(settings)
	run, err := g.follow(watcher, &log)
	require.NoError(t, err)
	d := cast(g, run)
	assert.Equal(t, "Chase", d.at(t, 3))

	save(edited(t, `"range": 2`, `"range": 3.5`))
	assert.Equal(t, "Attack", d.at(t, 3))
	assert.Contains(t, log.String(), "reloaded")

	for cause, bad := range map[string][]byte{
		"guard.json:": edited(t)[:200],
		"Chace":       edited(t, `"Chase"`, `"Chace"`),
		"sentry":      edited(t, `"guard"`, `"sentry"`),
	} {
		log.Reset()
		save(bad)
		assert.Equal(t, "Idle Chase Attack", d.at(t, 6, 4, 3))
		assert.Equal(t, 1, strings.Count(log.String(), "the old tree runs on"))
		assert.Contains(t, log.String(), cause)
	}

	save(edited(t))
	assert.Equal(t, "Chase", d.at(t, 3))
}

func TestWatchingAMissingFileIsAnError(t *testing.T) {
	assert.ErrorContains(t, example.Run([]string{"-watch", filepath.Join(t.TempDir(), "lost.json")}, os.Stdout), "lost.json")
}
