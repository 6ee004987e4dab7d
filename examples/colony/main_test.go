package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// session is one village that follows a copy of the folder. It needs the clock of package synctest.
type session struct {
	*colony
	t       *testing.T
	files   fstest.MapFS
	village ecs.Entity
	// begun counts the starts of each tree.
	begun  map[string]int
	errors []string
}

func newSession(t *testing.T, options ...bttask.PluginOption) *session {
	s := &session{t: t, files: fstest.MapFS{}, begun: map[string]int{}}
	s.colony = newColony(harness.Settings{Agents: villagers, Seed: 1}, options...)
	require.NoError(t, fs.WalkDir(builtIn, "trees", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := builtIn.ReadFile(name); err == nil {
			s.files[name] = &fstest.MapFile{Data: data}
		}
		return nil
	}))
	require.NoError(t, s.ai.LoadFolder(s.files, "trees"))
	s.ai.WatchFolder(s.files, "trees", func(_ []*bttask.Tree, err error) {
		if err != nil {
			s.errors = append(s.errors, err.Error())
		}
	})
	require.NoError(t, s.populate())
	for village := range s.stores.All() {
		s.village = village
	}
	for colonist := range s.members.All() {
		s.ai.Observe(colonist, func(step bttask.Step) {
			if step.Node == "root" && step.Event == bttask.Entered {
				s.begun[step.Tree.Name()]++
			}
		})
	}
	return s
}

func (s *session) edit(name, old, replacement string) {
	file := s.files["trees/"+name]
	require.Contains(s.t, string(file.Data), old)
	file.Data = []byte(strings.Replace(string(file.Data), old, replacement, 1))
}

// play gives the watcher time for one look, and calls check after each frame.
func (s *session) play(d time.Duration, checks ...func()) {
	time.Sleep(time.Second)
	for end := s.ai.Now() + d; s.ai.Now() < end; {
		require.NoError(s.t, s.update())
		for _, check := range checks {
			check()
		}
	}
}

func (s *session) count(node string) (colonists int) {
	for colonist := range s.members.All() {
		if s.ai.IsAt(colonist, node) {
			colonists++
		}
	}
	return colonists
}

// The station is the one that the guide has its reader add.
func TestANewKindOfStationNeedsNoGo(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guide.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```json\\s+(.*?)\\s+```").FindAllStringSubmatch(string(guide), -1)
	require.Len(t, blocks, 4)
	flee, orchard, lot, call := blocks[0][1], blocks[1][1], blocks[2][1], blocks[3][1]

	synctest.Test(t, func(t *testing.T) {
		s := newSession(t)
		for _, quoted := range []string{flee, call} {
			assert.Contains(t, string(s.files["trees/colonist.json"].Data), quoted)
		}
		s.edit("tuning.json", `"RaidGap": "20s"`, `"RaidGap": "1h"`)
		s.play(5 * time.Second)

		s.files["trees/jobs/orchard.json"] = &fstest.MapFile{Data: []byte(orchard)}
		s.edit("plan.json", `"Plan": [`, `"Plan": [`+lot)
		s.edit("plan.json", `"Job": "oven"`, `"Job": "field"`) // so that there is no other source of food
		s.stores.Get(s.village).Food = 0
		s.play(10 * time.Second)
		assert.Positive(t, s.begun["orchard"])
		assert.Positive(t, s.stores.Get(s.village).Food)

		s.edit("plan.json", lot, "")
		s.play(2 * time.Second)
		clear(s.begun)
		s.play(10 * time.Second)
		assert.NotContains(t, s.begun, "orchard")
		assert.Empty(t, s.errors)
	})
}

func TestAConstantReachesARunningTaskAndASlipReachesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSession(t)
		hunger := func() (sum float64) {
			for _, needs := range s.needs.All() {
				sum += needs.Hunger
			}
			return sum
		}
		growth := func() float64 {
			before := hunger()
			s.play(time.Second)
			return (hunger() - before) / villagers
		}
		assert.InDelta(t, 0.02, growth(), 0.001)
		s.edit("tuning.json", `"HungerRate": 0.02`, `"HungerRate": 0.1`)
		s.edit("lib/duel.json", "foe.Body.At", "foe.Bodi.At")
		assert.InDelta(t, 0.02, growth(), 0.001)
		require.Len(t, s.errors, 1)
		assert.Regexp(t, `^trees/lib/duel.json:\d+: .*did you mean "Body"\?$`, s.errors[0])
		s.edit("lib/duel.json", "foe.Bodi.At", "foe.Body.At")
		assert.InDelta(t, 0.1, growth(), 0.002)
	})
}

func TestARaidCallsAllFromTheirJobsAndFreesWhatTheyHeld(t *testing.T) {
	for mode, options := range map[string][]bttask.PluginOption{
		"default": nil, "merged": {bttask.Merged()}, "detached": {bttask.Detached()}, "both": {bttask.Merged(), bttask.Detached()},
	} {
		t.Run(mode, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newSession(t, options...)
				mostFighting, mostFleeing, mostRaiders := 0, 0, 0
				s.play(40*time.Second, func() {
					holders := map[ecs.Entity]bool{}
					for _, offer := range s.offers.All() {
						holders[offer.Holder] = true
					}
					for colonist := range s.members.All() {
						busy := s.ai.IsAt(colonist, "work") || s.ai.IsAt(colonist, "eat") || s.ai.IsAt(colonist, "sleep")
						require.Equal(t, busy, holders[colonist], "frame %d", s.ai.Frame())
					}
					mostFighting, mostFleeing = max(mostFighting, s.count("fight")), max(mostFleeing, s.count("flee"))
					mostRaiders = max(mostRaiders, len(s.rolls.Get(s.village).Raiders))
				})
				assert.Equal(t, []int{3, villagers, 0}, []int{mostRaiders, mostFighting, s.count("fight")})
				assert.Positive(t, mostFleeing)
				for _, job := range []string{"table", "bed", "field", "oven", "axe", "lantern"} {
					assert.Positive(t, s.begun[job], job)
				}
			})
		})
	}
}

func TestTheReportRepeats(t *testing.T) {
	assert.Contains(t, exampletest.Repeats(t, example), "In store:")
}

func TestASaveInMidRaidGoesOnExactly(t *testing.T) {
	save := t.TempDir() + "/save.json"
	digest := func(args ...string) string {
		var out strings.Builder
		require.NoError(t, example.Run(args, &out))
		_, sum, found := strings.Cut(out.String(), "digest of")
		require.True(t, found)
		return sum
	}
	digest("-agents", "20", "-frames", "1560", "-save", save)
	assert.Equal(t, digest("-agents", "20", "-frames", "2100"), digest("-load", save, "-frames", "540"))
}

func TestWatchNamesAFolderThatIsNotThere(t *testing.T) {
	assert.ErrorContains(t, example.Run([]string{"-watch", "tres"}, &strings.Builder{}), "cannot run tres:\n.: there is no such folder")
}

func TestReloadingEveryTreeDisturbsNobody(t *testing.T) {
	places := func(edit func(*session)) (all []space.Vec2) {
		synctest.Test(t, func(t *testing.T) {
			s := newSession(t)
			for range 12 {
				s.play(2500 * time.Millisecond)
				edit(s)
				for colonist := range s.members.All() {
					all = append(all, s.bodies.Get(colonist).At)
				}
			}
			assert.Empty(t, s.errors)
		})
		return all
	}
	assert.ElementsMatch(t, places(func(*session) {}), places(func(s *session) {
		for _, file := range s.files {
			file.Data = append([]byte("\n"), file.Data...) // which moves every node to another line
		}
	}))
}
