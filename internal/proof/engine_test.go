package proof

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEngineAgreesWithAPlainInterpreter(t *testing.T) {
	check(t, 10, func(g *grower) { interpret(g, g.plot(allVerbs)) })
}

// The engine batches and sorts its work once there are enough agents.
func TestACrowdAgreesWithAPlainInterpreter(t *testing.T) {
	check(t, 0.1, func(g *grower) {
		p := g.plot(allVerbs)
		for i := range 600 {
			p.frames[0] = append(p.frames[0], deed{spawn, 0, i % 12})
		}
		interpret(g, p)
	})
}

func interpret(g *grower, p plot) {
	g.Log(p)
	s := newStage(g, p.trees, 0)
	var w *witness
	if g.pick(2) == 1 {
		w = newWitness(s)
	}
	var models []*model
	for frame, deeds := range p.frames {
		for _, d := range deeds {
			dropped := s.do(d)
			if d.verb == spawn {
				d.agent = len(models)
				models = append(models, newModel(newActor(d.agent, frame, new([]int)), p.trees, int(s.players[d.agent].entity.ID())))
			}
			models[d.agent%len(models)].do(d, dropped)
		}
		sights := s.update()
		for i, m := range models {
			require.Equal(g, m.update(), sights[i], "frame %d, agent %d", frame, i)
		}
		if w != nil {
			w.compare(sights)
		}
	}
	s.close()
}
