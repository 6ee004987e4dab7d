package exec

import "github.com/archebt/arche-bt/internal/program"

// guard is the tests of a [program.Site.Sole] watch, laid out for the loop that reads them for a whole crowd in every frame.
type guard struct {
	first, last *test
	frame       uint16
}

type test struct {
	next *test
	*link
	node index
	want bool
}

func (t *Tree) linkGuards() {
	t.guards = make([]*guard, len(t.Insts))
	// The tests of one watch often begin with those of another, and then share their memory. So do these.
	chains := map[*program.Test][]*test{}
	for i, site := range t.Sites {
		if site.Sole == nil || len(site.Sole.Tests) == 0 {
			continue
		}
		tests := site.Sole.Tests
		chain := chains[&tests[0]]
		for k := len(chain); k < len(tests); k++ {
			chain = append(chain, &test{link: &t.links[tests[k].Node], node: tests[k].Node, want: tests[k].Want})
			if k > 0 {
				chain[k-1].next = chain[k]
			}
		}
		chains[&tests[0]], t.guards[i] = chain, &guard{chain[0], chain[len(tests)-1], site.Frame}
	}
}

// holds is [Machine.unchanged] for the agent's first reading in a think. It notes the answers only if a step will need them.
func (m *Machine) holds(g *guard) bool {
	if !m.world.Alive(m.place.Agent) {
		return false
	}
	for t := g.first; ; t = t.next {
		var answer bool
		switch t.asks {
		case askPresence:
			answer = m.world.Has(m.place.Agent, t.id)
		case askExpression:
			m.place.Node = uint16(t.node)
			holds, ok := t.test(m)
			answer = holds && ok
		case askPlainly:
			m.place.Node = uint16(t.node)
			answer = t.call(&m.view, t.template)
		case askWithInputs:
			m.place.Node = uint16(t.node)
			data := m.ports[t.slot]
			answer = m.fill(t.link, data) && t.call(&m.view, data)
		default:
			answer = m.ask(t.node)
		}
		if answer != t.want {
			m.recall(g.first, t)
			return false
		}
		if t == g.last {
			return true
		}
		if t.asks < askPresence && m.Gone() {
			return false
		}
	}
}

// recall notes the answers of some tests: each as it was wanted, but the last.
func (m *Machine) recall(first, last *test) {
	for t := first; t != last.next; t = t.next {
		m.remember(t.node, t.want != (t == last))
	}
}
