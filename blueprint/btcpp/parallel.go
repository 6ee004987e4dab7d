package btcpp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

var (
	successCounts = []string{"success_count", "success_threshold", "threshold"}
	failureCounts = []string{"failure_count", "failure_threshold"}
)

// needsAllBut reports whether a parallel counts its successes back from all its children, as it does by default.
func (e *element) needsAllBut() bool {
	i := slices.IndexFunc(successCounts, e.given)
	return i < 0 || strings.HasPrefix(strings.TrimSpace(e.attributes[successCounts[i]]), "-")
}

func parallel(s *conversion, k skip) blueprint.Node {
	all, read := len(s.children), threshold(len(s.children))
	// The oldest form goes on until success is out of reach.
	failsLate := s.has("threshold")
	successes, failures := s.number(read, successCounts...), s.number(read, failureCounts...)
	if failures == nil && successes != nil && !failsLate {
		failures = 1
	}
	if slices.ContainsFunc(s.children, s.canBeSkipped) {
		needed := s.fixed(successes, all)
		n, t := s.tallied(func(t tally) string {
			if s.needsAllBut() {
				return fmt.Sprintf("%s + %s >= %d", t.done, t.skipped, needed)
			}
			return fmt.Sprintf("%s >= %d || %s == %d", t.done, needed, t.skipped, all)
		}, s.child)
		return s.afterTally(t, k, n.Set("failures", min(s.fixed(failures, all), all-needed+1)))
	}
	n := blueprint.Parallel(s.all(k)...)
	if successes != nil {
		n = n.Set("successes", successes)
	}
	if failures != nil {
		n = n.Set("failures", failures)
	}
	return n
}

func parallelAll(s *conversion, k skip) blueprint.Node {
	all := len(s.children)
	failures := s.number(threshold(all), "max_failures")
	if slices.ContainsFunc(s.children, s.canBeSkipped) {
		failed := s.own("failed", "int")
		n, t := s.tallied(func(t tally) string { return fmt.Sprintf("%s + %s == %d", t.done, t.skipped, all) },
			func(place int, k skip) blueprint.Node {
				return blueprint.Selector(s.child(place, k), increment(failed))
			})
		return s.afterTally(t, k, blueprint.Assign(failed, 0), n, expr("%s < %d", failed, s.fixed(failures, 1)))
	}
	n := blueprint.Parallel(s.all(k)...).Join()
	if failures != nil {
		// With fewer failures than that, at least one child has succeeded.
		n = n.Set("failures", failures).Set("successes", 1)
	}
	return n
}

func (s *conversion) fixed(count any, otherwise int) int {
	number, isFixed := cmp.Or(count, any(otherwise)).(int)
	if !isFixed {
		s.Errorf(s.source, "a %s whose children can be skipped needs plain numbers as its thresholds", s.name())
	}
	return number
}

// tally counts the children of a parallel that have succeeded, and those that were skipped in this frame.
type tally struct{ done, skipped blueprint.Key }

// tallied returns a parallel that asks a skipped child again in every frame. A branch of it
// fails if its child does, and succeeds only if its child's answer makes the tally enough.
func (s *conversion) tallied(enough func(tally) string, child func(int, skip) blueprint.Node) (blueprint.Node, tally) {
	t := tally{s.own("done", "int"), s.own("skipped", "int")}
	isOver := blueprint.Expr(enough(t))
	branches := []blueprint.Node{blueprint.Forever(blueprint.Assign(t.skipped, 0))}
	for place, e := range s.children {
		if !s.canBeSkipped(e) {
			branches = append(branches, blueprint.Sequence(child(place, skip{}), increment(t.done), blueprint.Selector(isOver, blueprint.Idle())))
			continue
		}
		told := s.counted(false)
		round := blueprint.Sequence(told.reset(), child(place, told),
			blueprint.If(told.is(0), increment(t.done), increment(t.skipped)),
			blueprint.Invert(isOver), blueprint.Selector(told.is(1), blueprint.Idle()))
		branches = append(branches, blueprint.Selector(blueprint.Repeat(blueprint.Unlimited, round).Set("yield", true), isOver))
	}
	return blueprint.ParallelAny(branches...), t
}

func (s *conversion) afterTally(t tally, k skip, steps ...blueprint.Node) blueprint.Node {
	steps = slices.Insert(steps, 0, blueprint.Assign(t.done, 0))
	if s.skipsWithin(s.element) && k != (skip{}) {
		steps = append(steps, blueprint.If(expr("%s == %d", t.skipped, len(s.children)), k.answer(), blueprint.Succeed()))
	}
	return blueprint.Sequence(steps...)
}
