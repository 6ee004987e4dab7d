package btcpp

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// skip says what it comes to if a node answers "skipped", as RunOnce does from
// its second visit on. Blueprints have no such answer, but most parents treat
// it just as they treat one of the other two.
type skip int

const (
	// unlikeEither: the parent tells it from both success and failure.
	unlikeEither skip = iota
	likeSuccess
	likeFailure
	// neverSkipped: nothing above comes back to the node.
	neverSkipped
)

// skipBelow returns what skipping comes to for the node's children.
func (s *conversion) skipBelow() skip {
	if s.Maps(s.name()) {
		return unlikeEither
	}
	kind := standard[s.name()].kind
	returns := []blueprint.Kind{
		"", blueprint.KindRepeat, blueprint.KindRetry,
		blueprint.KindReactiveSequence, blueprint.KindReactiveSelector, blueprint.KindReactiveIf,
	}
	if s.skip == neverSkipped && !slices.Contains(returns, kind) {
		return neverSkipped
	}
	if s.name() == "KeepRunningUntilFailure" {
		return likeSuccess
	}
	var below skip
	switch kind {
	case blueprint.KindSequence, blueprint.KindReactiveSequence, blueprint.KindForceSuccess:
		below = likeSuccess
	case blueprint.KindSelector, blueprint.KindReactiveSelector, blueprint.KindForceFailure:
		below = likeFailure
	case blueprint.KindInvert:
		return map[skip]skip{likeSuccess: likeFailure, likeFailure: likeSuccess}[s.skip]
	case blueprint.KindTimeout:
		return s.skip
	}
	// A node whose children are all skipped is skipped itself.
	if below != s.skip && s.skip != neverSkipped && s.canBeSkipped() {
		return unlikeEither
	}
	return below
}

func (e *element) canBeSkipped() bool {
	if e.name() == "RunOnce" {
		skips, isBool := truth[e.attributes["then_skip"]]
		return skips || !isBool
	}
	return len(e.children) > 0 && !slices.ContainsFunc(e.children, func(child *element) bool { return !child.canBeSkipped() })
}

func runOnce(s *conversion, n blueprint.Node) blueprint.Node {
	n = n.Set("count", 1)
	switch {
	case !s.flag("then_skip", true):
		return n.Set("then", "last")
	case s.skip == unlikeEither:
		s.Errorf(s.source, `RunOnce would be skipped here, which is like neither success nor failure; `+
			`put it in a Sequence or Fallback beside another node, or set then_skip="false"`)
	case s.skip == likeFailure:
		return n.Set("then", "failure")
	}
	return n.Set("then", "success")
}

var truth = map[string]bool{
	"true": true, "True": true, "TRUE": true, "1": true,
	"false": false, "False": false, "FALSE": false, "0": false,
}

// flag takes an attribute that is true or false.
func (s *conversion) flag(attribute string, otherwise bool) bool {
	_, text, given := s.take(attribute)
	if !given {
		return otherwise
	}
	set, isBool := truth[text]
	if !isBool {
		s.Errorf(s.source, "%s: %.60q is neither true nor false", attribute, text)
	}
	return set
}
