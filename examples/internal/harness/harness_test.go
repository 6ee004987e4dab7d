package harness_test

import (
	"image/gif"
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
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

type Drift struct{}

// drifters move at random for one second in every four.
var drifters = harness.Example{Name: "drifters", Agents: 5, Frames: 480, Saves: true, New: func(s harness.Settings) (*harness.Game, error) {
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Seed(s.Seed))
	position := bttask.Access[space.Vec2](ai)
	drift := bttask.Task(ai, "Drift", func(tasks bttask.Running[Drift]) {
		for run := range tasks.All() {
			*position.Of(run) = space.Around(run.Rand(), *position.Of(run), 0.2)
		}
	})
	rest := bp.NewTree("rest", bp.Wait(2*time.Second))
	tree := ai.MustCompile(bp.NewTree("drifter", bp.Forever(bp.Sequence(bp.TimeBox(time.Second, drift), bp.Delay(time.Second, bp.Call(rest).WithID("nap"))))))
	draw := func(canvas *picture.Canvas) {
		for agent := range ai.Agents() {
			canvas.Agent(agent, *position.Get(agent), 0.3, picture.Blue)
		}
	}
	return &harness.Game{
		Stages: []harness.Stage{{World: &world, AI: ai, Size: space.V(4, 4), Draw: draw}},
		Update: func() error { ai.Update(&world); return nil },
		Populate: func() (err error) {
			for i := 0; i < s.Agents && err == nil; i++ {
				agent := world.NewEntity()
				position.Set(agent, space.V(2, 2))
				err = ai.Start(agent, tree)
			}
			return err
		},
	}, nil
}}

func run(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, drifters.Run(args, &out))
	return out.String()
}

func lastLine(report string) string {
	return report[strings.LastIndex(strings.TrimSpace(report), "\n"):]
}

func TestReport(t *testing.T) {
	report := strings.Join(strings.Fields(run(t)), " ")
	assert.Contains(t, report, "tree drifter forever sequence")
	assert.Contains(t, report, "0.00 s 1.00 s interrupted: timer task Drift 2.00 s 2.00 s success nap: wait")
	assert.Contains(t, report, "25.0% 0 0 10 task Drift 50.0% 5 0 0 nap: wait duration=2s 25.0% between these")
}

func TestTheSeedDecidesTheDigest(t *testing.T) {
	assert.Equal(t, run(t, "-seed", "7"), run(t, "-seed", "7"))
	assert.NotEqual(t, lastLine(run(t, "-seed", "7")), lastLine(run(t, "-seed", "8")))
}

func TestALoadedGameEndsAsAnUnbrokenOne(t *testing.T) {
	file := filepath.Join(t.TempDir(), "save.json")
	run(t, "-agents", "9", "-seed", "3", "-frames", "270", "-save", file)
	assert.Equal(t, lastLine(run(t, "-agents", "9", "-seed", "3", "-frames", "600")), lastLine(run(t, "-load", file, "-frames", "330")))
}

func TestGIFShowsTheAgentsInRealTime(t *testing.T) {
	name := filepath.Join(t.TempDir(), "film.gif")
	run(t, "-frames", "12", "-agents", "1", "-gif", name)
	file, err := os.Open(name)
	require.NoError(t, err)
	defer file.Close()
	film, err := gif.DecodeAll(file)
	require.NoError(t, err)
	assert.Equal(t, []int{5, 5, 5, 5}, film.Delay)
	r, g, b, _ := film.Image[0].At(252, 266).RGBA()
	assert.Equal(t, []uint32{0x00, 0x72, 0xb2}, []uint32{r >> 8, g >> 8, b >> 8})
}

func TestBadCommandLines(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("other.json", []byte(`{"Example": "other"}`), 0o666))
	require.NoError(t, os.WriteFile("cut.json", []byte(`{"Exam`), 0o666))
	for args, message := range map[string]string{
		"-agents 0":                "-agents must be from 1 to 1000000, not 0",
		"-agents 1000001":          "-agents must be from 1 to 1000000",
		"-agents many":             `invalid value "many" for flag -agents`,
		"-frames -1":               "-frames must be at least 1, not -1",
		"-seed -1":                 `invalid value "-1" for flag -seed`,
		"film.gif":                 `"film.gif" is not a flag`,
		"-gif nowhere/film.gif":    "-gif: there is no folder nowhere",
		"-record nowhere/run.rec":  "-record: there is no folder nowhere",
		"-save .":                  "-save needs a file, but . is a folder",
		"-load missing.json":       "-load: open missing.json",
		"-load cut.json":           "cut.json is not a save",
		"-load other.json":         "other.json is not a save of drifters",
		"-load other.json -seed 2": "leave out -agents and -seed",
	} {
		assert.ErrorContains(t, drifters.Run(strings.Fields(args), os.Stdout), message, args)
	}
}
