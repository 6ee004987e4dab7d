// Rollback runs one game twice: with its players' inputs on time, and on a server that gets them late.
//
// The server takes a snapshot before each frame. When an input comes for a frame that is over, it restores that one
// and plays the frames since again. Both games end in the same state. The server is in server.go, and the game in game.go.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// match is the two games, their players and the network.
type match struct {
	timely *game
	server *server
	client client
	random *rand.Rand
	lag    int
	// underWay holds the messages by the frame before which they arrive.
	underWay map[int64][]message
	// wrongFrames counts those after which the client's copy differed from the server's world.
	wrongFrames int
	lastShout   message
}

func newMatch(s harness.Settings, lag int) *match {
	return &match{
		timely: newGame(s), server: newServer(newGame(s), lag), client: client{doing: map[ecs.Entity]string{}},
		random: rand.New(rand.NewPCG(s.Seed, 0)), lag: lag, underWay: map[int64][]message{},
	}
}

func (m *match) populate(agents int) {
	for range agents {
		at := space.Anywhere(m.random, m.timely.size)
		m.timely.spawn(at)
		m.server.spawn(at)
	}
}

func (m *match) update() error {
	frame, in := m.server.ai.Frame(), input{}
	if m.random.IntN(15) == 0 {
		in = input{release + verb(m.random.IntN(3)), space.Anywhere(m.random, m.timely.size)}
		arrival := frame + m.random.Int64N(int64(m.lag)+1)
		m.underWay[arrival] = append(m.underWay[arrival], message{frame, in})
	}
	if in.Verb == shout {
		m.lastShout = message{frame, in}
	}
	m.timely.play(in)
	delete(m.timely.planner, frame)

	err := m.server.update(m.underWay[frame])
	delete(m.underWay, frame)
	if m.server.tell(&m.client); !maps.Equal(m.client.doing, m.server.survey()) {
		m.wrongFrames++
	}
	return err
}

// survey returns what a client should know.
func (g *game) survey() map[ecs.Entity]string {
	doing := map[ecs.Entity]string{}
	for agent := range g.ai.Agents() {
		var nodes []string
		status, _ := g.ai.Inspect(agent)
		for _, branch := range status.Branches {
			nodes = append(nodes, branch.Path[max(len(branch.Path)-1, 0):]...)
		}
		doing[agent] = strings.Join(nodes, " ")
	}
	return doing
}

// state returns all that there is to a game.
func (g *game) state() ([]byte, error) {
	state, err := g.ai.Save()
	for agent := range g.ai.Agents() {
		state = fmt.Append(state, *g.deer.Get(agent))
	}
	return fmt.Append(state, g.score, g.world.DumpEntities().Entities), err
}

// settle lets the last messages arrive, and reports whether the two games are then the same.
func (m *match) settle() (same bool, _ error) {
	err := m.server.receive(slices.Concat(slices.Collect(maps.Values(m.underWay))...))
	clear(m.underWay)
	timely, timelyErr := m.timely.state()
	late, lateErr := m.server.state()
	return bytes.Equal(timely, late), errors.Join(err, timelyErr, lateErr)
}

func (m *match) summarise(out io.Writer) {
	same, err := m.settle()
	fmt.Fprintf(out, "Players released %d deer and caught %d.\n", m.timely.score.Released, m.timely.score.Caught)
	fmt.Fprintf(out, "With inputs up to %d frames late, the server went back %d times and replayed %d frames.\n", m.lag, m.server.rollbacks, m.server.replayed)
	fmt.Fprintf(out, "The client was told %d changes, and its copy was wrong in %d frames.\n", m.client.changes, m.wrongFrames)
	switch {
	case err != nil:
		fmt.Fprintln(out, "The two games cannot be compared:", err)
	case same:
		fmt.Fprintln(out, "The two games end in the same state, byte for byte.")
	default:
		fmt.Fprintln(out, "The two games end in different states.")
	}
}

const mostLag = 2 * harness.Rate

// lag is the value of -lag.
var lag int

var example = harness.Example{
	Name: "rollback", About: "a server that goes back for late inputs, and ends as if they had been on time",
	Agents: 24, Frames: 1200,
	Flags: func(flags *flag.FlagSet) {
		flags.IntVar(&lag, "lag", 12, "the most `frames` by which an input is late")
	},
	New: func(s harness.Settings) (*harness.Game, error) {
		if lag < 0 || lag > mostLag {
			return nil, fmt.Errorf("-lag must be from 0 to %d, not %d", mostLag, lag)
		}
		m := newMatch(s, lag)
		return &harness.Game{
			Populate: func() error { m.populate(s.Agents); return nil },
			Update:   m.update, Summary: m.summarise, Stages: m.stages(), Legend: legend,
		}, nil
	},
}

func main() { example.Main() }
