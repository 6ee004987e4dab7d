package sim

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// DefaultFrames is ten seconds of the plugin's clock.
const DefaultFrames = 600

// Script says how leaves behave. The zero value lets them all succeed.
type Script struct {
	// Frames is when to stop, or 0 for [DefaultFrames].
	Frames int
	// Unbounded lifts the limit on the work of a whole run, for a user who has asked for the frames.
	Unbounded bool
	leaves    map[string]leafScript
}

// leafScript is what the script says of one name.
type leafScript struct {
	kind blueprint.Kind
	line int
	// A task has results, and any other leaf answers of 0 and 1. Both are cycled through by frame.
	results []result
	answers string
}

type result struct {
	outcome blueprint.Outcome
	frames  int
}

func (s Script) result(name string, frame int) result {
	switch leaf := s.leaves[name]; {
	case leaf.results != nil:
		return leaf.results[frame%len(leaf.results)]
	case leaf.answers != "" && leaf.answers[frame%len(leaf.answers)] == '0':
		return result{outcome: blueprint.Failure}
	}
	return result{blueprint.Success, 1}
}

// ParseScript reads a script. The error is a [blueprint.Problems].
func ParseScript(file string, data []byte) (Script, error) {
	var problems blueprint.Problems
	c := jsonfile.Checker{Report: func(line int, message string) {
		if len(problems) == jsonfile.MaxProblems {
			message = jsonfile.TooManyProblems
		}
		if len(problems) <= jsonfile.MaxProblems {
			problems = append(problems, blueprint.Problem{Source: blueprint.Source{File: file, Line: line}, Message: message})
		}
	}}
	s := Script{leaves: map[string]leafScript{}}
	if top, err := jsonfile.Parse(data); err != nil {
		c.Report(err.Line, err.Message)
	} else if c.Only(top, "frames", "tasks", "conditions", "actions") {
		s.Frames = c.Count(top.Field("frames"), 1)
		s.read(c, top.Field("tasks"), blueprint.KindTask)
		s.read(c, top.Field("conditions"), blueprint.KindCondition)
		s.read(c, top.Field("actions"), blueprint.KindAction)
	}
	if problems != nil {
		return Script{}, problems
	}
	return s, nil
}

func (s Script) read(c jsonfile.Checker, section *jsonfile.Value, kind blueprint.Kind) {
	for _, field := range c.Fields(section) {
		if other, twice := s.leaves[field.Name]; twice {
			c.Errorf(&field, "%.60q is already scripted as a %s, on line %d", field.Name, other.kind, other.line)
		}
		leaf := leafScript{kind: kind, line: field.Line}
		if kind == blueprint.KindTask {
			leaf.results = readTaskResults(c, &field)
		} else {
			leaf.answers = readAnswers(c, &field)
		}
		s.leaves[field.Name] = leaf
	}
}

var (
	resultPattern = regexp.MustCompile(`^(S|F|.+:)([1-9][0-9]{0,8})$`)
	letters       = map[string]blueprint.Outcome{"S": blueprint.Success, "F": blueprint.Failure}
)

func readTaskResults(c jsonfile.Checker, list *jsonfile.Value) (results []result) {
	c.Expect(list, list.IsList() && len(list.Items) > 0, `a list such as ["S2", "F1"]`)
	for _, item := range list.Items {
		text, _ := item.Token.(string)
		match := resultPattern.FindStringSubmatch(text)
		if !c.Expect(&item, match != nil, `a result and 1 or more frames, such as "S2", "F1" or "arrived:3"`) {
			continue
		}
		outcome, isLetter := letters[match[1]]
		if !isLetter {
			outcome = blueprint.Outcome(strings.TrimSuffix(match[1], ":"))
		}
		frames, _ := strconv.Atoi(match[2]) // nine digits fit
		results = append(results, result{outcome, frames})
	}
	return results
}

func readAnswers(c jsonfile.Checker, v *jsonfile.Value) string {
	text, _ := v.Token.(string)
	c.Expect(v, text != "" && strings.Trim(text, "01") == "", `a string of 0 and 1, such as "0011"`)
	return text
}

// Unused warns of each scripted name that the tree does not have.
func (s Script) Unused(tree *blueprint.Tree) (warnings []string) {
	used := map[string]bool{}
	for _, tree := range tree.Trees() {
		for n := range tree.Nodes() {
			used[scriptName(n)] = true
		}
	}
	const most = 20 // each hint costs a search
	for _, name := range slices.Sorted(maps.Keys(s.leaves)) {
		if !used[name] && len(warnings) < most {
			warnings = append(warnings, fmt.Sprintf("the tree has no leaf %.60q%s", name, suggest.Key(name, used)))
		}
	}
	return warnings
}

// scriptName returns the name by which a script can speak of a node, if it can.
func scriptName(n *blueprint.Node) string {
	if key, isKey := n.Ports["left"].(blueprint.Key); isKey && n.Kind == blueprint.KindCompare {
		return string(key)
	}
	if info, _ := grammar.Of(n.Kind); info.Registered || n.Kind == blueprint.KindEvent {
		return n.Name
	}
	return ""
}
