package btcpp

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// composite converts a node that passes over a skipped child, and goes on after a failure or else a success.
func composite(build func(...blueprint.Node) blueprint.Node, afterFailure bool) converter {
	return func(s *conversion, k skip) blueprint.Node {
		return s.retell(k, afterFailure, len(s.children), func(k skip) blueprint.Node { return build(s.all(k)...) })
	}
}

// reactive is [composite] for a node that is skipped only if all its children are in one frame.
func reactive(build func(...blueprint.Node) blueprint.Node, afterFailure bool) converter {
	return func(s *conversion, k skip) blueprint.Node {
		return s.retell(k, afterFailure, len(s.children), func(k skip) blueprint.Node {
			switch children := s.all(k); {
			case k.count == "" || len(children) == 1:
				return build(children...)
			case afterFailure:
				return build(slices.Insert(children, 0, blueprint.ForceFailure(k.reset()))...)
			default:
				return build(slices.Insert(children, 0, k.reset())...)
			}
		})
	}
}

func sequenceWithMemory(s *conversion, k skip) blueprint.Node {
	return s.retell(k, false, len(s.children), func(k skip) blueprint.Node {
		switch {
		case s.name() == "SequenceStar" && s.format != "4":
			return blueprint.ResumingSequence(s.all(k)...).Set("rewind", true)
		case slices.ContainsFunc(s.children, s.canBeSkipped):
			return blueprint.ResumingSequence(s.paced(k, s.child)...)
		}
		return blueprint.ResumingSequence(s.all(k)...).Set("yield", true)
	})
}

func asyncSequence(s *conversion, k skip) blueprint.Node {
	return s.retell(k, false, len(s.children), func(k skip) blueprint.Node { return blueprint.Sequence(s.paced(k, s.child)...) })
}

func asyncFallback(s *conversion, k skip) blueprint.Node {
	inverted := func(place int, k skip) blueprint.Node { return blueprint.Invert(s.child(place, k.inverted())) }
	return s.retell(k, true, len(s.children), func(k skip) blueprint.Node {
		return blueprint.Invert(blueprint.Sequence(s.paced(k.inverted(), inverted)...))
	})
}

// paced returns the children of a sequence that lets a frame pass after each that has succeeded in no time.
func (s *conversion) paced(k skip, child func(int, skip) blueprint.Node) (nodes []blueprint.Node) {
	last, since := len(s.children)-1, s.own("since", "time.Duration")
	stamp, pause := blueprint.Assign(since, blueprint.Expression("now()")), blueprint.WaitUntil(expr("now() > %s", since))
	for place, e := range s.children[:last] {
		if !s.canBeSkipped(e) {
			nodes = append(nodes, blueprint.Sequence(stamp, child(place, k)), pause)
			continue
		}
		told := s.counted(false)
		nodes = append(nodes, blueprint.Sequence(stamp, told.reset(), child(place, told)), blueprint.If(told.is(0), pause, k.answer()))
	}
	return append(nodes, child(last, k))
}

func branching(kind blueprint.Kind) converter {
	return func(s *conversion, k skip) blueprint.Node {
		switch test := s.children[0]; {
		case s.canBeSkipped(test):
			s.Errorf(test.source, "the test of %s can be skipped, which is an error in BehaviorTree.CPP", s.name())
		case kind == blueprint.KindReactiveIf && (test.given("_successIf") || test.given("_failureIf")):
			return whileDoElse(s, k)
		}
		return blueprint.Node{Kind: kind, Children: s.all(k)}
	}
}

// whileDoElse is for a test with pre-conditions. Nothing resets it while a branch runs, so they are read only the first time.
func whileDoElse(s *conversion, k skip) blueprint.Node {
	s.rereading = s.own("rereading", "bool")
	children := s.all(k)
	done := blueprint.Assign(s.rereading, true)
	children[0] = blueprint.If(children[0], done, blueprint.ForceFailure(done))
	return blueprint.Sequence(blueprint.Assign(s.rereading, false), blueprint.Node{Kind: blueprint.KindReactiveIf, Children: children})
}

func tryCatch(s *conversion, k skip) blueprint.Node {
	last := len(s.children) - 1
	return s.retell(k, false, last, func(k skip) blueprint.Node {
		var steps []blueprint.Node
		for place := range last {
			steps = append(steps, s.child(place, k))
		}
		try, catch := inTurn(steps...), s.child(last, skip{})
		if s.flag("catch_on_halt", false) {
			s.refuseHaltAfterSkip("catch_on_halt")
			try = blueprint.OnHalt(try, catch)
		}
		return blueprint.Selector(try, blueprint.ForceFailure(catch))
	})
}
