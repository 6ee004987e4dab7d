package proof

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEngineAgreesWithAPlainInterpreter(t *testing.T) {
	check(t, 10, func(g *generator) { interpret(g, g.scenario(allVerbs)) })
}

// The engine batches and sorts its work once there are enough agents.
func TestACrowdAgreesWithAPlainInterpreter(t *testing.T) {
	check(t, 0.1, func(g *generator) {
		p := g.scenario(allVerbs)
		for i := range 600 {
			p.frames[0] = append(p.frames[0], input{spawn, 0, i % 12})
		}
		interpret(g, p)
	})
}

func interpret(g *generator, p scenario) {
	g.Log(p)
	s := newStage(g, p.trees, 0)
	var w *witness
	if g.pick(2) == 1 {
		w = newWitness(s)
	}
	var models []*model
	droppedEvents := map[string]int{}
	for frame, inputs := range p.frames {
		for _, d := range inputs {
			dropped := s.do(d)
			if d.verb == spawn {
				d.agent = len(models)
				models = append(models, newModel(newActor(d.agent, frame, new([]int)), p.trees, int(s.players[d.agent].entity.ID()), droppedEvents))
			}
			models[d.agent%len(models)].do(d, dropped)
		}
		observations := s.update()
		for i, m := range models {
			require.Equal(g, m.update(), observations[i], "frame %d, agent %d", frame, i)
		}
		for _, name := range eventNames {
			require.Equal(g, droppedEvents[name], s.ai.Dropped(name), "frame %d, dropped events %s", frame, name)
		}
		if w != nil {
			w.compare()
		}
	}
	s.close()
}
