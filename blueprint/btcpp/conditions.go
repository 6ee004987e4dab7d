package btcpp

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// scripted are the attributes with a script that any node may have.
var scripted = []string{"_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_post", "_onHalted"}

// conditions are a node's pre-conditions, by attribute, and what it does after each result and after a halt.
type conditions struct {
	tests                          map[string]blueprint.Node
	onSuccess, onFailure, onHalted []blueprint.Node
}

func (s *conversion) takeConditions() conditions {
	c := conditions{tests: map[string]blueprint.Node{}}
	for _, attribute := range scripted[:4] {
		if s.has(attribute) {
			c.tests[attribute] = s.test(attribute)
		}
	}
	c.onSuccess, c.onFailure, c.onHalted = s.statements("_onSuccess"), s.statements("_onFailure"), s.statements("_onHalted")
	if c.onHalted != nil {
		s.refuseHaltAfterSkip("_onHalted")
	}
	post := s.statements("_post")
	c.onSuccess, c.onFailure = slices.Concat(c.onSuccess, post), slices.Concat(c.onFailure, post)
	return c
}

// refuseHaltAfterSkip is for what runs on a halt. BehaviorTree.CPP leaves a node running when it is skipped from within.
func (s *conversion) refuseHaltAfterSkip(attribute string) {
	if s.skipsWithin(s.element) {
		s.doubt(s.source, "%s would also act some time after a skip from below this node, which is not supported; "+
			"put the child that can be skipped in a Sequence before an AlwaysSuccess", attribute)
	}
}

func (c conditions) succeed() blueprint.Node { return inTurn(c.onSuccess...) }
func (c conditions) fail() blueprint.Node {
	return inTurn(append(slices.Clip(c.onFailure), blueprint.Fail())...)
}

// guarded builds a node within its conditions.
func (s *conversion) guarded(c conditions, k skip, build func(skip) blueprint.Node) blueprint.Node {
	n := s.followed(c, k, func(k skip) blueprint.Node {
		if c.onHalted != nil {
			return blueprint.OnHalt(build(k), inTurn(c.onHalted...))
		}
		return build(k)
	})
	if test, given := c.tests["_while"]; given {
		n = blueprint.ReactiveIf(test, n, k.answer())
	}
	if test, given := c.tests["_skipIf"]; given {
		n = blueprint.If(test, k.answer(), n)
	}
	if test, given := c.tests["_successIf"]; given {
		n = blueprint.If(test, c.succeed(), n)
	}
	if test, given := c.tests["_failureIf"]; given {
		n = blueprint.If(test, c.fail(), n)
	}
	return n
}

// followed adds the scripts that run after a result, and not after a skip.
func (s *conversion) followed(c conditions, k skip, build func(skip) blueprint.Node) blueprint.Node {
	switch {
	case c.onSuccess == nil && c.onFailure == nil:
		return build(k)
	case s.skipsWithin(s.element):
		told := s.counted(false)
		return blueprint.Sequence(told.reset(), blueprint.If(build(told), blueprint.If(told.is(0), c.succeed(), k.answer()), c.fail()))
	case c.onFailure == nil:
		return blueprint.Sequence(slices.Insert(c.onSuccess, 0, build(k))...)
	}
	return blueprint.If(build(k), c.succeed(), c.fail())
}

func scriptNode(s *conversion, _ skip) blueprint.Node {
	t, _ := s.translate("code")
	return inTurn(t.effects...)
}

func scriptCondition(s *conversion, _ skip) blueprint.Node { return s.test("code") }

func precondition(s *conversion, k skip) blueprint.Node {
	test, child := s.test("if"), s.child(0, k)
	otherwise := s.status("else", "FAILURE", k)
	if otherwise.Kind == blueprint.KindIdle {
		return blueprint.Sequence(blueprint.WaitUntil(test), child)
	}
	return blueprint.If(test, child, otherwise)
}

// status takes an attribute that names a result, and returns a node that gives it.
func (s *conversion) status(attribute, otherwise string, k skip) blueprint.Node {
	_, text, given := s.take(attribute)
	if !given {
		text = otherwise
	}
	n, known := map[string]blueprint.Node{
		"SUCCESS": blueprint.Succeed(), "FAILURE": blueprint.Fail(), "RUNNING": blueprint.Idle(), "SKIPPED": k.answer(),
	}[text]
	if !known {
		s.Errorf(s.source, "%s is %.60q, but must be SUCCESS, FAILURE, RUNNING or SKIPPED", attribute, text)
	}
	return n
}
