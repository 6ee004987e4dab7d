package btcpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

// skip says how a node is to answer where BehaviorTree.CPP's would answer "skipped". Blueprints have no
// such result, but most parents treat it as they treat one of the other two. The rest have it counted.
type skip struct {
	fails bool
	// count, if not empty, is a variable that a skip adds one to.
	count blueprint.Key
}

func (k skip) answer() blueprint.Node {
	switch {
	case k.count != "" && k.fails:
		return blueprint.ForceFailure(increment(k.count))
	case k.count != "":
		return increment(k.count)
	case k.fails:
		return blueprint.Fail()
	}
	return blueprint.Succeed()
}

func (k skip) inverted() skip              { return skip{!k.fails, k.count} }
func (k skip) reset() blueprint.Node       { return blueprint.Assign(k.count, 0) }
func (k skip) is(count int) blueprint.Node { return expr("%s == %d", k.count, count) }

func (s *conversion) counted(fails bool) skip { return skip{fails, s.own("skips", "int")} }

func increment(key blueprint.Key) blueprint.Node {
	return blueprint.Assign(key, blueprint.Expression(key+" + 1"))
}

func expr(format string, args ...any) blueprint.Node {
	return blueprint.Expr(fmt.Sprintf(format, args...))
}

// retell builds a node that is skipped when some number of its children have been. Each of those is
// to fail, or else succeed, and the node then does the same. Where k asks for more, the skips are counted.
func (s *conversion) retell(k skip, fails bool, children int, build func(skip) blueprint.Node) blueprint.Node {
	switch {
	case !s.skipsWithin(s.element):
		return build(skip{fails: fails})
	case k.fails == fails && (k.count == "" || children == 1):
		return build(k)
	}
	told := s.counted(fails)
	if fails {
		return blueprint.Sequence(told.reset(), blueprint.Selector(build(told), blueprint.Sequence(told.is(children), k.answer())))
	}
	return blueprint.Sequence(told.reset(), build(told), blueprint.If(told.is(children), k.answer(), blueprint.Succeed()))
}

// skipping says when the skips of its children make a node skipped.
type skipping uint8

const (
	never skipping = iota
	withAny
	withAll
	withAllButLast
)

func (l *loader) canBeSkipped(e *element) bool {
	return e.given("_skipIf") || e.given("_while") || l.skipsWithin(e)
}

// skipsWithin reports whether a node can be skipped once its pre-conditions have let it run.
func (l *loader) skipsWithin(e *element) bool {
	if _, known := l.skippable[e]; !known {
		l.skippable[e] = false // for a call that closes a cycle
		l.skippable[e] = l.findSkip(e)
	}
	return l.skippable[e]
}

func (l *loader) findSkip(e *element) bool {
	if callee := l.callee(e); callee != nil {
		return slices.ContainsFunc(callee.children, l.canBeSkipped)
	}
	r, isStandard := l.rule(e)
	children := e.children
	switch thenSkip, given := truth[e.attributes["then_skip"]]; {
	case !isStandard:
		return false
	case e.name() == "RunOnce" && (thenSkip || !given):
		return true
	case slices.ContainsFunc([]string{"else", "if_empty", "return_on_mismatch"}, func(a string) bool { return e.attributes[a] == "SKIPPED" }):
		return true
	case r.skips == never, strings.HasPrefix(e.name(), "Parallel") && e.name() != "ParallelAll" && e.needsAllBut():
		return false
	case r.skips == withAny:
		return slices.ContainsFunc(children, l.canBeSkipped)
	case r.skips == withAllButLast:
		children = children[:max(0, len(children)-1)]
	}
	return len(children) > 0 && !slices.ContainsFunc(children, func(child *element) bool { return !l.canBeSkipped(child) })
}

// runOnce is a limit, unless a skip has to be counted or does not count as a run.
func runOnce(s *conversion, k skip) blueprint.Node {
	skips, childSkips := s.flag("then_skip", true), s.canBeSkipped(s.children[0])
	if !childSkips && (!skips || k.count == "") {
		then := map[bool]string{false: "success", true: "failure"}[k.fails]
		if !skips {
			then = "last"
		}
		return blueprint.Limit(1, s.child(0, k)).Set("then", then)
	}
	result, told := s.own("result", "string"), s.counted(false)
	later := k.answer()
	if !skips {
		later = expr(`%s == "success"`, result)
	}
	first := blueprint.If(s.child(0, told),
		blueprint.If(told.is(0), blueprint.Assign(result, "success"), k.answer()),
		blueprint.ForceFailure(blueprint.Assign(result, "failure")))
	return blueprint.If(expr(`%s == ""`, result), blueprint.Sequence(told.reset(), first), later)
}
