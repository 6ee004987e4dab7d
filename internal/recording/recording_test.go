package recording_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

type Body struct{ Hunger int }

type game struct {
	world    ecs.World
	ai       *bttask.Plugin
	tree     *bttask.Tree
	recorder *bttask.Recorder
	agents   []ecs.Entity
}

// day has an agent eat once in five frames of a second each, and doze in between.
func day(doze bp.Node) *bp.Tree {
	return bp.NewTree("day", bp.Forever(bp.ReactiveSelector(
		bp.Sequence(bp.Expr("Body.Hunger >= 4").WithID("hungry"), bp.Assign("Body.Hunger", 0), bp.Wait(time.Second).WithID("eat")),
		bp.Sequence(bp.Event("bell"), bp.Fail()),
		doze.WithID("doze"),
	)))
}

func newGame(agents, size int) *game {
	g := &game{world: ecs.NewWorld()}
	g.ai = bttask.New(&g.world, bttask.Rate(1))
	bodies := bttask.Access[Body](g.ai)
	g.tree, g.recorder = g.ai.MustCompile(day(bp.Idle())), g.ai.Record(size)
	for i := range agents {
		g.agents = append(g.agents, g.world.NewEntity())
		bodies.Set(g.agents[i], Body{i % 4})
		g.ai.MustStart(g.agents[i], g.tree)
	}
	return g
}

func (g *game) run(frames int) *game {
	bodies := bttask.Access[Body](g.ai)
	for range frames {
		for _, agent := range g.agents {
			bodies.Get(agent).Hunger++
		}
		g.ai.Update(&g.world)
	}
	return g
}

func (g *game) file(t require.TestingT) []byte {
	var file bytes.Buffer
	written, err := g.recorder.WriteTo(&file)
	require.NoError(t, err)
	require.EqualValues(t, file.Len(), written)
	return file.Bytes()
}

func read(t require.TestingT, file []byte) *recording.Recording {
	rec, err := recording.Read(bytes.NewReader(file))
	require.NoError(t, err)
	return rec
}

func inside(rec *recording.Recording, node string, frame int64) []ecs.Entity {
	tree := rec.VersionAt("day", frame)
	_, agents := rec.Census(tree, frame, tree.Index(node))
	return agents
}

// eventful has a bit of everything.
func eventful(t require.TestingT) []byte {
	g := newGame(3, recording.MinSize).run(5)
	g.ai.Raise(g.agents[1], "bell")
	require.NoError(t, g.ai.Reload(day(bp.Utility(bp.Scored(bp.Expr("Body.Hunger / 2"), bp.Idle())))))
	g.run(3).ai.Remove(g.agents[2])
	g.agents = g.agents[:2]
	return g.run(4).file(t)
}

func TestTheRingKeepsTheLatestFramesWhole(t *testing.T) {
	for _, agents := range []int{1, 7, 300} { // the first runs out of places for frames, and the others of words
		g := newGame(agents, recording.MinSize)
		eating := map[int64][]ecs.Entity{}
		for frame := range int64(700) {
			g.run(1)
			eating[frame] = slices.Collect(g.tree.AgentsAt("eat"))
		}
		file := g.file(t)
		rec := read(t, file)
		assert.EqualValues(t, 699, rec.Last())
		assert.Positive(t, rec.First())
		assert.Less(t, len(file), recording.MinSize*5/4)
		assert.True(t, len(rec.Frames) == 255 || len(file) > recording.MinSize*3/4, "it is used up")
		for _, frame := range rec.Frames {
			require.Equal(t, eating[frame.Number], inside(rec, "eat", frame.Number), "%d agents, frame %d", agents, frame.Number)
			require.Equal(t, time.Duration(frame.Number)*time.Second, frame.Time)
		}
	}
}

func TestAFrameThatFillsTheRingLeavesThePresent(t *testing.T) {
	g := newGame(5000, recording.MinSize).run(2)
	rec := read(t, g.file(t))
	assert.Equal(t, []int64{1, 1}, []int64{rec.First(), rec.Last()})
	assert.Equal(t, slices.Collect(g.tree.AgentsAt("eat")), inside(rec, "eat", 1))
}

func TestOldVersionsGoWithTheirFrames(t *testing.T) {
	g := newGame(1, recording.MinSize)
	for range 10 {
		require.NoError(t, g.run(100).ai.Reload(day(bp.Idle())))
	}
	var spans []recording.Span
	for _, tree := range read(t, g.file(t)).Trees {
		spans = append(spans, tree.Span)
	}
	assert.Equal(t, []recording.Span{{700, 800, true}, {800, 900, true}, {900, 1000, true}, {From: 1000}}, spans)
}

func TestALoadBeginsAfreshAndAnImportIsAnArrival(t *testing.T) {
	g := newGame(2, recording.MinSize).run(10)
	other := newGame(1, recording.MinSize).run(3)
	exported, err := other.ai.Export(other.agents[0])
	require.NoError(t, err)
	newcomer := g.world.NewEntity(bttask.Access[Body](g.ai).ID())
	require.NoError(t, g.ai.Import(newcomer, exported, nil))
	rec := read(t, g.run(2).file(t))
	assert.NotContains(t, inside(rec, "root", 9), newcomer)
	assert.Contains(t, inside(rec, "root", 10), newcomer)

	save, err := g.ai.Save()
	require.NoError(t, err)
	for _, agent := range append(g.run(5).agents, newcomer) {
		g.ai.Stop(agent)
	}
	require.NoError(t, g.ai.Load(save))
	require.NoError(t, g.ai.Reload(day(bp.Wait(time.Hour)))) // its notes name the version that was loaded
	rec = read(t, g.run(2).file(t))
	assert.Equal(t, []int64{12, 13}, []int64{rec.First(), rec.Last()})
	assert.Len(t, inside(rec, "root", 12), 3)
}

func TestATreeThatNoFileCouldHoldIsRecorded(t *testing.T) {
	type call struct{ Do func() }
	g := newGame(1, recording.MinSize)
	act := bttask.ActionWith(g.ai, "Act", func(bttask.Run, *call) bool { return true })
	twin := func(body bp.Node) bp.Node { return bp.Call(bp.NewTree("twin", body)) }
	require.NoError(t, g.ai.Reload(day(bp.Sequence(twin(act.Set("Do", func() {})), twin(bp.Idle())))))
	tree := read(t, g.run(1).file(t)).VersionAt("day", 0)
	assert.Equal(t, bp.Text("(func())"), tree.Nodes[tree.Index("doze.0/root")].Source.Ports["Do"])
	assert.Equal(t, bp.KindIdle, tree.Nodes[tree.Index("doze.1/root")].Source.Kind)
}

func TestAFileThatIsCutShortHasItsLatestFrames(t *testing.T) {
	file := eventful(t)
	whole, opened := read(t, file), map[int64]bool{}
	for length := 1; length < len(file); length += 1 + min(length/20, 15) {
		rec, err := recording.Read(bytes.NewReader(file[:length]))
		if err != nil {
			require.EqualError(t, err, "the recording is cut off before its first frame")
			require.Empty(t, opened)
			continue
		}
		opened[rec.Lost] = true
		require.Equal(t, whole.Frames[rec.Lost:], rec.Frames)
		require.Equal(t, inside(whole, "doze", rec.First()), inside(rec, "doze", rec.First()))
	}
	assert.Len(t, opened, 11, "each frame adds to it")
}

func TestAnyOtherFileIsRefused(t *testing.T) {
	file := eventful(t)
	changed := func(old, with string) []byte { return bytes.Replace(file, []byte(old), []byte(with), 1) }
	flipped := slices.Clone(file)
	flipped[len(file)-5] ^= 1
	for want, data := range map[string][]byte{
		"the file is empty":                                      nil,
		"this is not a recording of arche-bt":                    []byte(`{"version": 1, "name": "day", "root": null}`),
		"has format 2, and this release reads up to 1":           changed("recording 1", "recording 2"),
		"line ends were changed":                                 bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")),
		"damaged in frame 0: its checksum is wrong":              flipped,
		"damaged in its header: its checksum is wrong":           changed("hungry", "Hungry"),
		"damaged in a tree: its nodes are not those of its tree": resealed(changed(`"parent":0`, `"parent":9`)),
		"a record names something that it does not have":         resealed(changed(`"serial":1`, `"serial":7`)),
	} {
		_, err := recording.Read(bytes.NewReader(data))
		assert.ErrorContains(t, err, want)
	}
}

// resealed gives each section its right checksum, so that a change gets past that.
func resealed(file []byte) []byte {
	file = slices.Clone(file)
	for rest := file[bytes.IndexByte(file, '\n')+1:]; len(rest) >= 8; {
		end := min(8+int(binary.LittleEndian.Uint32(rest)), len(rest))
		binary.LittleEndian.PutUint32(rest[4:], crc32.ChecksumIEEE(rest[8:end]))
		rest = rest[end:]
	}
	return file
}

var update = flag.Bool("update", false, "write the file of a format that is not released yet")

// The file must never be written again once its format is released.
func TestAFileOfFormat1Opens(t *testing.T) {
	const path = "testdata/v1/day.rec"
	if *update {
		require.NoError(t, os.WriteFile(path, eventful(t), 0o644))
	}
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	rec := read(t, file)
	agent, _ := rec.WithID(2, 0)
	var lines []string
	for _, record := range recording.RecordsOf(rec.Backward(6), agent, 5) {
		tree := rec.Tree(record.Tree)
		for _, n := range record.Notes(nil, tree) {
			lines = append(lines, describe(rec, record.Frame.Number, tree, n))
		}
	}
	assert.Subset(t, lines, []string{
		"5 halted doze by reload", "5 bell queued", "5 success root.0.1.0 by next frame", "5 scored 1.5", "5 entered doze.0.1 by next frame",
		"6 {Body.Hunger int} 4", "6 success hungry by guard", "6 {new Body.Hunger int} 0", "6 entered eat by guard", "6 halted doze by guard",
	})
	assert.Len(t, lines, 31)
}

func describe(rec *recording.Recording, frame int64, tree *recording.Tree, n exec.Note) string {
	switch n.Happening {
	case exec.Posted:
		return line(frame, rec.Events[n.Value], map[exec.Fate]string{exec.Queued: "queued", exec.Unheard: "unheard"}[exec.Fate(n.Which)])
	case exec.Read:
		return line(frame, tree.Nodes[n.Node].Readings[n.Which], n.Value)
	case exec.Scored:
		return line(frame, "scored", math.Float64frombits(n.Value))
	}
	what := map[exec.Happening]string{exec.Entered: "entered", exec.Halted: "halted", exec.Finished: string(program.OutcomeAmong(tree.Outcomes, n.Result))}
	why := map[exec.Reason]string{exec.ByTimer: "timer", exec.ByGuard: "guard", exec.ByReload: "reload", exec.ByNextFrame: "next frame"}
	return line(frame, what[n.Happening], tree.Nodes[n.Node].ID, "by", why[n.Reason])
}

func line(words ...any) string { return strings.TrimSpace(fmt.Sprintln(words...)) }
