package behavior3

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/program"
)

// rule is the meaning of a standard node.
type rule struct {
	least, most int
	// property is the one number that the node takes, if any. It is 0 where omitted.
	property string
	convert  func(s *conversion, number float64) blueprint.Node
}

var standard = map[string]rule{
	"Sequence":    composite(blueprint.ReactiveSequence, blueprint.Succeed()),
	"Priority":    composite(blueprint.ReactiveSelector, blueprint.Fail()),
	"MemSequence": composite(blueprint.Sequence, blueprint.Succeed()),
	"MemPriority": composite(blueprint.Selector, blueprint.Fail()),

	"Inverter":           {1, 1, "", func(s *conversion, _ float64) blueprint.Node { return blueprint.Invert(s.nodes[0]) }},
	"Limiter":            {1, 1, "maxLoop", limiter},
	"MaxTime":            {1, 1, "maxTime", maxTime},
	"Repeater":           {1, 1, "maxLoop", repeater},
	"RepeatUntilFailure": {1, 1, "maxLoop", func(s *conversion, n float64) blueprint.Node { return s.loop(blueprint.Repeat, n, s.nodes[0]) }},
	"RepeatUntilSuccess": {1, 1, "maxLoop", func(s *conversion, n float64) blueprint.Node { return s.loop(blueprint.Retry, n, s.nodes[0]) }},

	"Succeeder": constant(blueprint.Succeed()),
	"Failer":    constant(blueprint.Fail()),
	"Runner":    constant(blueprint.Idle()),
	"Error":     {0, 0, "", raiseError},
	"Wait":      {0, 0, "milliseconds", wait},
}

// isReplaced reports whether a node has other properties in place of the one that its name takes, as a Wait that counts turns
// would. Any node may have more, which the editor allows and a standard node does not read.
func (s *conversion) isReplaced(r rule) bool {
	_, hasOwn := s.ports[r.property]
	for _, name := range slices.Sorted(maps.Keys(s.ports)) {
		fault := fmt.Sprintf("the standard %s has no property %.60q", s.Name, name)
		if r.property != "" && !hasOwn {
			s.Replaced(s.source, s.Name, fault, suggest.Hint(name, []string{r.property}))
			return true
		} else if name != r.property {
			s.Warnf(s.source, "%s, which is left out", fault)
		}
	}
	return false
}

func (s *conversion) standard(r rule) blueprint.Node {
	var number float64
	if given := s.ports[r.property]; r.property != "" && given != nil && given != blueprint.Text("") {
		text := fmt.Sprint(given)
		var err error
		// JavaScript reads a number that is too large as infinity.
		if number, err = strconv.ParseFloat(strings.TrimSpace(text), 64); errors.Is(err, strconv.ErrSyntax) || math.IsNaN(number) {
			s.Errorf(s.source, "%s: %.60q is not a number", r.property, text)
			return blueprint.Node{}
		}
	}
	// The runtimes read one field or the other, by the category.
	switch {
	case r.most > 1 && s.Child != "":
		s.Errorf(s.source, `%s is a composite, which takes "children", not "child"`, s.Name)
	case r.most == 1 && len(s.Children) > 0:
		s.Errorf(s.source, `%s is a decorator, which takes "child", not "children"`, s.Name)
	case s.Import.Children(s.source, s.Name, len(s.nodes), r.least, r.most):
		return r.convert(s, number)
	}
	return blueprint.Node{}
}

func composite(build func(...blueprint.Node) blueprint.Node, empty blueprint.Node) rule {
	return rule{0, grammar.MaxNodes, "", func(s *conversion, _ float64) blueprint.Node {
		if len(s.nodes) == 0 {
			return empty
		}
		return build(s.nodes...)
	}}
}

func constant(n blueprint.Node) rule {
	return rule{convert: func(*conversion, float64) blueprint.Node { return n }}
}

func limiter(s *conversion, count float64) blueprint.Node {
	if count <= 0 {
		s.Errorf(s.source, "Limiter needs a maxLoop above 0")
	}
	return blueprint.Limit(int(math.Ceil(min(max(count, 0), math.MaxInt32))), s.nodes[0])
}

func maxTime(s *conversion, ms float64) blueprint.Node {
	if ms <= 0 {
		s.Errorf(s.source, "MaxTime needs a maxTime above 0")
	}
	return blueprint.Timeout(duration(ms), s.nodes[0])
}

// wait ends once more than its time has passed, so even a Wait of 0 takes a frame.
func wait(_ *conversion, ms float64) blueprint.Node {
	if ms < 0 {
		return blueprint.Succeed()
	}
	return blueprint.Wait(duration(max(ms, 1)))
}

func duration(ms float64) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(math.Round(min(max(ms, 0)*float64(time.Millisecond), float64(century))))
}

func isEndless(count float64) bool { return count <= 0 || count > math.MaxInt32 }

// loop runs rounds that take no time within one frame, as behavior3 does.
// A count beyond what one frame may hold, with the loops below, is spread over frames instead.
func (s *conversion) loop(build func(int, blueprint.Node) blueprint.Node, count float64, child blueprint.Node) blueprint.Node {
	if isEndless(count) {
		return build(blueprint.Unlimited, child)
	}
	count = math.Ceil(count)
	rounds := count * float64(max(s.rounds, 1))
	if rounds > program.MaxEagerRounds {
		return build(int(count), child)
	}
	s.rounds = int(rounds)
	return build(int(count), child).Set("eager", true)
}

// repeater runs its child count times however it ends, and ends as the last round did.
func repeater(s *conversion, count float64) blueprint.Node {
	if isEndless(count) {
		return blueprint.Forever(s.nodes[0])
	}
	last := s.variable(blueprint.Key("succeeded:" + s.id))
	round := blueprint.If(s.nodes[0], blueprint.Assign(last, true), blueprint.Assign(last, false))
	return blueprint.Sequence(s.loop(blueprint.Repeat, count, round), blueprint.Compare(last, "==", true))
}

// errorFlag is set by an Error node. Every standard node passes an error straight
// up, so it ends the whole tree: the node stops where it is, and a branch
// beside the main tree fails that in the same frame.
const errorFlag blueprint.Key = "behavior3:error"

func raiseError(s *conversion, _ float64) blueprint.Node {
	return blueprint.Sequence(blueprint.Assign(s.variable(errorFlag), true), blueprint.Idle())
}

func (d *definition) catchError() {
	if d.declared[string(errorFlag)] {
		watch := blueprint.Invert(blueprint.WaitUntil(blueprint.Compare(errorFlag, "==", true)))
		d.tree.Root = blueprint.Race(d.tree.Root, watch).WithID(string(errorFlag))
		importer.Locate(&d.tree.Root, d.tree.Source)
	}
}
