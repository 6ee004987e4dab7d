package proof

import (
	"maps"
	"slices"
	"strings"

	bp "github.com/archebt/arche-bt/blueprint"
)

// The rules of expressions and of the nodes that go by data, in the plain interpreter.

// formula is an expression written in Go. Reading a key that is absent panics with [absent].
type formula func(key func(bp.Key) int) int

type absent struct{}

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

var (
	numbers = map[string]formula{
		"(a + b) % 4":                func(k func(bp.Key) int) int { return (k("a") + k("b")) % 4 },
		"min(Purse.Coins, a)":        func(k func(bp.Key) int) int { return min(k("Purse.Coins"), k("a")) },
		"3 % b":                      func(k func(bp.Key) int) int { return 3 % nonZero(k("b")) },
		"clamp(Body.Mood - 1, 0, 3)": func(k func(bp.Key) int) int { return min(max(k("Body.Mood")-1, 0), 3) },
		"a":                          func(k func(bp.Key) int) int { return k("a") },
		"Purse.Coins":                func(k func(bp.Key) int) int { return k("Purse.Coins") },
	}
	questions = map[string]formula{
		"a < b":                      func(k func(bp.Key) int) int { return truth(k("a") < k("b")) },
		"a > 1 || Purse.Coins > 0":   func(k func(bp.Key) int) int { return truth(k("a") > 1 || k("Purse.Coins") > 0) },
		"!(Body.Mood == b) && a < 3": func(k func(bp.Key) int) int { return truth(k("Body.Mood") != k("b") && k("a") < 3) },
	}
)

func nonZero(divisor int) int {
	if divisor == 0 {
		panic(absent{})
	}
	return divisor
}

func (n *node) compute(f formula) (_ int, ok bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (absent{}) {
			panic(cause)
		}
	}()
	return f(func(key bp.Key) int {
		if n.keys(key) == nil {
			panic(absent{})
		}
		return *n.keys(key)
	}), true
}

// set writes to the key of a port, if it has one, and reports whether that is there.
func (n *node) set(port string, value int) (ok bool) {
	key, bound := n.Ports[port].(bp.Key)
	if bound && n.keys(key) != nil {
		*n.keys(key) = value
	}
	return !bound || n.keys(key) != nil
}

func (n *node) matchingCase() *node {
	value, ok := n.number("switch")
	for _, kid := range n.kids {
		if wanted, known := kid.number("case"); ok && (kid.Kind != bp.KindCase || known && wanted == value) {
			return kid
		}
	}
	return nil
}

func (n *node) switchOn(fresh bool) bp.Outcome {
	if fresh {
		n.current = n.matchingCase()
	} else if n.is("reactive") || n.Ports["every"] != nil {
		answer, changed := failure, false
		n.guards(nil, func(reads func(...*node) bool) {
			if changed = reads() && n.matchingCase() != n.current; changed {
				was := n.current
				next := n.matchingCase()
				if was.halt(); next != nil {
					n.current = next
					answer = next.tick()
				}
			}
		})
		if changed {
			return answer
		}
	}
	if n.current == nil {
		return failure
	}
	return n.current.tick()
}

func (n *node) forEach(fresh bool) bp.Outcome {
	answer := success
	if !fresh {
		answer = n.current.tick()
	}
	for list := n.Ports["forEach"].([]int); succeeds(answer) && n.rounds < len(list); answer = n.current.tick() {
		if n.keys(n.Ports["item"].(bp.Key)) == nil || !n.set("index", n.rounds) {
			return failure
		}
		n.set("item", list[n.rounds])
		n.rounds++
		n.m.effects++
		clear(n.m.read)
	}
	return answer
}

// counts reports whether a run of its child counts for a cooldown or a limit.
func (n *node) counts(answer bp.Outcome) bool { return !n.is("onSuccess") || succeeds(answer) }

func (n *node) limit(fresh bool) bp.Outcome {
	runs := func() *int {
		if key, isShared := n.Ports["key"].(bp.Key); isShared {
			return n.keys(key)
		}
		return &n.runs
	}
	switch count, ok := n.number("count"); {
	case !fresh:
	case !ok || runs() == nil:
		return failure
	case *runs() >= count && *runs() > 0 && n.Ports["then"] == "last":
		return verdict(!fails(n.last))
	case *runs() >= count:
		return verdict(n.Ports["then"] == "success")
	}
	answer := n.current.tick()
	if answer != running && runs() != nil && n.counts(answer) {
		*runs(), n.last = *runs()+1, answer
		n.noteShared()
	}
	return answer
}

func (n *node) noteShared() {
	if n.Ports["key"] != nil {
		clear(n.m.read)
	}
}

func (n *node) cooldown(fresh bool) bp.Outcome {
	if fresh && n.m.now < n.readyAt {
		return failure
	}
	n.holds, n.length = true, n.duration("duration")
	n.last = running
	n.last = n.current.tick()
	return n.last
}

func (n *node) reset() bp.Outcome {
	id := n.id[:strings.LastIndexByte(n.id, '/')+1] + n.Name
	target := n.m.nodes[slices.IndexFunc(n.m.nodes, func(other *node) bool { return other.id == id })]
	target.runs, target.readyAt = 0, 0
	n.m.effects++
	target.noteShared()
	return verdict(target.set("key", 0))
}

// choices maps the expression of each run node to the trees that it names while a is even, and while it is odd.
func choices(expression any) []string {
	parts := strings.Split(string(expression.(bp.Expression)), `"`)
	return []string{parts[3], parts[1]}
}

// runTree plants the tree anew at each run, so that it remembers nothing of the last.
func (n *node) runTree(fresh bool) bp.Outcome {
	m := n.m
	if fresh {
		a, ok := n.compute(numbers["a"])
		k := slices.IndexFunc(m.trees, func(tree *bp.Tree) bool { return tree.Name == choices(n.Ports["run"])[a&1] })
		argument, given := n.number("a")
		if !ok || k < 0 || !given {
			return failure
		}
		if n.kids = []*node{m.plant(m.trees[k], n)}; n.Ports["a"] != nil {
			*n.kids[0].keys("a") = argument
		}
		m.reconnect()
		n.kids[0].open()
		clear(m.read)
	}
	callee := n.kids[0]
	answer := callee.tick()
	if answer == running {
		return running
	}
	callee.close()
	clear(m.read)
	if callee.writes(callee.keys("a")) && !n.set("a", *callee.keys("a")) {
		return failure
	}
	return answer
}

// uproot takes away the tree of a run node that is over.
func (n *node) uproot() {
	maps.DeleteFunc(n.m.variables, func(id string, _ *int) bool { return strings.HasPrefix(id, n.id+"/") })
	n.kids = nil
	n.m.reconnect()
}

// writes reports whether any node from this one down could write to a variable.
func (n *node) writes(v *int) bool {
	outputs := map[bp.Kind][]string{bp.KindAssign: {"key"}, bp.KindLimit: {"key"}, bp.KindForEach: {"item", "index"}, bp.KindRun: {"a"}, bp.KindLeaf: {"out"}, bp.KindEvent: {"out"}}
	return slices.ContainsFunc(outputs[n.Kind], func(port string) bool {
		key, bound := n.Ports[port].(bp.Key)
		return bound && n.keys(key) == v
	}) || slices.ContainsFunc(n.kids, func(kid *node) bool { return kid.writes(v) })
}

// follow gives a running task its live input again. It fails if that is absent.
func (n *node) follow() bp.Outcome {
	if _, isLive := n.Ports["in"].(bp.Live); isLive && n.run.started && n.isFirstVisit() && !n.fill(&n.run.ports) {
		n.stopTask(running)
		return failure
	}
	return running
}
