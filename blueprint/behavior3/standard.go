package behavior3

import (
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
	"RepeatUntilFailure": {1, 1, "maxLoop", func(s *conversion, n float64) blueprint.Node { return loop(blueprint.Repeat, n, s.nodes[0]) }},
	"RepeatUntilSuccess": {1, 1, "maxLoop", func(s *conversion, n float64) blueprint.Node { return loop(blueprint.Retry, n, s.nodes[0]) }},

	"Succeeder": constant(blueprint.Succeed()),
	"Failer":    constant(blueprint.Fail()),
	"Runner":    constant(blueprint.Idle()),
	"Error":     {0, 0, "", raiseError},
	"Wait":      {0, 0, "milliseconds", wait},
}

// standard converts a standard node, all of whose properties must be understood.
func (s *conversion) standard(r rule) blueprint.Node {
	var number float64
	for _, name := range slices.Sorted(maps.Keys(s.ports)) {
		if name != r.property || name == "" {
			s.Errorf(s.source, "the standard %s has no property %.60q, and a %s of the project's own needs a mapping%s",
				s.Name, name, s.Name, suggest.Hint(name, []string{r.property}))
			return blueprint.Node{}
		}
		text := fmt.Sprint(s.ports[name])
		var err error
		if number, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || !(math.Abs(number) <= math.MaxInt32) {
			s.Errorf(s.source, "%s: %.60q is not a number, or is beyond 32 bits", name, text)
			return blueprint.Node{}
		}
	}
	if !s.Import.Children(s.source, s.Name, len(s.nodes), r.least, r.most) {
		return blueprint.Node{}
	}
	if r.property == "maxLoop" && number != math.Trunc(number) {
		s.Errorf(s.source, "maxLoop: %v is not a whole number", number)
	}
	return r.convert(s, number)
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
	return blueprint.Limit(int(count), s.nodes[0])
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
	return time.Duration(math.Round(ms * float64(time.Millisecond)))
}

// loop runs rounds that take no time within one frame, as behavior3 does.
// A count beyond what one frame may hold is spread over frames instead.
func loop(build func(int, blueprint.Node) blueprint.Node, count float64, child blueprint.Node) blueprint.Node {
	if count <= 0 {
		return build(blueprint.Unlimited, child)
	}
	if count > program.MaxEagerRounds {
		return build(int(count), child)
	}
	return build(int(count), child).Set("eager", true)
}

// repeater runs its child count times however it ends, and ends as the last round did.
func repeater(s *conversion, count float64) blueprint.Node {
	if count <= 0 {
		return blueprint.Forever(s.nodes[0])
	}
	last := s.variable(blueprint.Key("succeeded:" + s.id))
	round := blueprint.If(s.nodes[0], blueprint.Assign(last, true), blueprint.Assign(last, false))
	return blueprint.Sequence(loop(blueprint.Repeat, count, round), blueprint.Compare(last, "==", true))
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
