package proof

import (
	"cmp"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func (n *node) builtInLeaf() bp.Outcome {
	m := n.m
	switch n.Kind {
	case bp.KindIdle:
		return running
	case bp.KindSucceed, bp.KindFail:
		return verdict(n.Kind == bp.KindSucceed)
	case bp.KindFinal:
		return bp.Outcome(n.Ports["outcome"].(string))
	case bp.KindChance:
		return verdict(m.random.Float64() < n.Ports["probability"].(float64))
	case bp.KindEvent:
		return n.event()
	case bp.KindRaise:
		data, ok := n.number("out")
		if ok {
			m.raised, m.effects = append(m.raised, event{name: n.Name, data: data}), m.effects+1
		}
		return verdict(ok)
	case bp.KindCompare:
		a, hasLeft := n.number("left")
		b, hasRight := n.number("right")
		holds := map[any]bool{"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}
		return verdict(hasLeft && hasRight && holds[n.Ports["operator"]])
	case bp.KindExpr:
		holds, _ := n.compute(questions[n.Ports["expr"].(string)])
		return verdict(holds == 1)
	case bp.KindReset:
		return n.reset()
	case bp.KindAssign:
		value, ok := n.number("value")
		to := n.keys(n.Ports["key"].(bp.Key))
		if !ok || to == nil {
			return failure
		}
		*to = value
		m.effects++
		clear(m.read)
		return success
	}
	panic("the interpreter has no rule for " + n.Kind)
}

func (n *node) leaf(fresh bool) bp.Outcome {
	switch n.Name {
	case "Rich":
		return verdict(n.m.purse != nil)
	case "Is", "Sunny", "Do", "Ring", "Quit":
		return n.instant()
	case "Hold":
		return n.scope(fresh)
	case "Pick", "Rota":
		return n.control(fresh)
	}
	if fresh {
		if !n.fill(&ports{}) {
			return failure
		}
		n.run = &run{}
	}
	if n.run.outcome == running {
		return n.follow()
	} else if !n.m.takesResults() {
		return running
	}
	return n.run.outcome
}

// instant always asks a condition again, though the engine should not.
// So an answer that the engine keeps for too long shows, as does one reading too many.
func (n *node) instant() bp.Outcome {
	m, p := n.m, &ports{}
	_, writes := n.Ports["out"]
	isCondition := n.Name == "Is" || n.Name == "Sunny"
	if writes || !isCondition {
		clear(m.read)
		m.effects++
	}
	if !n.fill(p) {
		return failure
	}
	switch {
	case isCondition:
		p.Tag = cmp.Or(p.Tag, sunny)
		if !m.read[n] {
			m.noteReading(p)
		}
		m.read[n] = true
		return verdict(m.holds(p) && n.write(p))
	case n.Name == "Ring":
		m.raised = append(m.raised, event{name: eventNames[p.Tag%2]})
	case n.Name == "Quit" && m.isDone(p.Tag):
		m.orders = append(m.orders, input{verb: start, n: p.Tag % 12})
	}
	if answer := m.act(p); answer != failure && n.write(p) {
		return answer
	}
	return failure
}

func (n *node) control(fresh bool) bp.Outcome {
	if fresh {
		if n.current = nil; n.Name == "Pick" {
			n.data = ports{}
		}
		if !n.fill(&n.data) {
			return failure
		}
	}
	for entered := map[*node]bool{}; !entered[n.current]; {
		turn := bttask.Turn{Child: n.place(), Children: len(n.kids)}
		if n.current != nil {
			entered[n.current] = !n.current.isActive
			if turn.Outcome = n.current.tick(); turn.Outcome == running {
				return running
			}
		}
		next, end := n.m.decide(&n.data, turn)
		clear(n.m.read)
		n.m.effects++
		switch {
		case end == running:
			n.current = n.kids[next]
		case end != failure && n.write(&n.data):
			return end
		default:
			return failure
		}
	}
	return n.current.later()
}
