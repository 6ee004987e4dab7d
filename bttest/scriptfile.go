package bttest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// ParseScript reads a script in the JSON of "arche-bt sim". The error is a [blueprint.Problems] that names the file.
func ParseScript(file string, data []byte) (*Script, error) {
	var problems blueprint.Problems
	r := scriptReader{&Script{}, jsonfile.Checker{Report: func(line int, message string) {
		if len(problems) == jsonfile.MaxProblems {
			message = jsonfile.TooManyProblems
		}
		if len(problems) <= jsonfile.MaxProblems {
			problems = append(problems, blueprint.Problem{Source: blueprint.Source{File: file, Line: line}, Message: message})
		}
	}}}
	if top, err := jsonfile.Parse(data); err != nil {
		r.Report(err.Line, err.Message)
	} else if r.Only(top, "frames", "tasks", "conditions", "actions", "scores", "failures", "controls", "events", "values") {
		r.read(top)
	}
	if problems != nil {
		return nil, problems
	}
	return r.Script, nil
}

type scriptReader struct {
	*Script
	jsonfile.Checker
}

func (r scriptReader) read(top *jsonfile.Value) {
	r.Frames = r.Count(top.Field("frames"), 1)
	for _, item := range r.List(top.Field("failures")) {
		if name, _ := item.Token.(string); r.Expect(&item, isNamed(blueprint.Outcome(name)), `the name of a failure, such as "blocked"`) {
			put(&r.failures, blueprint.Outcome(name), true)
		}
	}
	r.readLeaves(top.Field("tasks"), blueprint.KindTask, `a list such as ["S2", "F1"]`, r.taskResult)
	const answers = `a string of 0 and 1, such as "0011", or a list such as [true, "locked"]`
	r.readLeaves(top.Field("conditions"), blueprint.KindCondition, answers, r.answer)
	r.readLeaves(top.Field("actions"), blueprint.KindAction, answers, r.answer)
	r.readLeaves(top.Field("scores"), blueprint.KindScore, "a list such as [0.2, 0.9]", r.score)
	for _, field := range r.Fields(top.Field("controls")) {
		r.readControl(&field)
	}
	for _, field := range r.Fields(top.Field("events")) {
		frame := r.frame(&field)
		for _, item := range r.List(&field) {
			put(&r.events, frame, append(r.events[frame], r.event(&item)))
		}
	}
	r.readValues(top.Field("values"))
}

func (r scriptReader) readValues(section *jsonfile.Value) {
	keys := map[string]bool{}
	for _, field := range r.Fields(section) {
		frame := r.frame(&field)
		for _, value := range r.Fields(&field) {
			if keys[value.Name] = true; len(keys) > maxKeys || len(value.Name) > maxKeyBytes {
				r.Errorf(&value, "a script may set at most %d different keys, of at most %d bytes", maxKeys, maxKeyBytes)
				return
			}
			r.Expect(&value, value.Token != nil, "a value")
			put(&r.values, frame, append(r.values[frame], setting{value.Name, value.Any()}))
		}
		slices.SortFunc(r.values[frame], func(a, b setting) int { return strings.Compare(a.key, b.key) })
	}
}

func isNamed(outcome blueprint.Outcome) bool {
	return outcome != "" && outcome != blueprint.Success && outcome != blueprint.Failure && outcome != blueprint.AnyOutcome
}

func (r scriptReader) readLeaves(section *jsonfile.Value, kind blueprint.Kind, form string, result func(*jsonfile.Value) Result) {
	for _, field := range r.Fields(section) {
		if other := r.leaves[field.Name]; other != nil {
			r.Errorf(&field, "%.60q is already scripted as a %s, on line %d", field.Name, other.kind, other.line)
		}
		leaf := &leafScript{kind: kind, line: field.Line, byFrame: true}
		if text, _ := field.Token.(string); text != "" && strings.Trim(text, "01") == "" && kind != blueprint.KindTask {
			leaf.answers = text
		} else if r.Expect(&field, field.IsList() && len(field.Items) > 0, form) {
			for _, item := range field.Items {
				leaf.results = append(leaf.results, result(&item))
			}
		}
		r.script(field.Name, leaf)
	}
}

var (
	resultPattern = regexp.MustCompile(`^(S|F|.+:)([1-9][0-9]{0,8})$`)
	letters       = map[string]blueprint.Outcome{"S": blueprint.Success, "F": blueprint.Failure}
)

func (r scriptReader) taskResult(item *jsonfile.Value) Result {
	text, _ := item.Token.(string)
	match := resultPattern.FindStringSubmatch(text)
	if !r.Expect(item, match != nil && match[1] != "*:", `a result and 1 or more frames, such as "S2", "F1" or "arrived:3"`) {
		return Result{}
	}
	outcome, isLetter := letters[match[1]]
	if !isLetter {
		outcome = blueprint.Outcome(strings.TrimSuffix(match[1], ":"))
	}
	frames, _ := strconv.Atoi(match[2]) // nine digits fit
	return End(outcome).After(frames)
}

func (r scriptReader) answer(item *jsonfile.Value) Result {
	reason, _ := item.Token.(string)
	switch item.Token {
	case true:
		return Succeed()
	case false:
		return Fail()
	}
	r.Expect(item, isNamed(blueprint.Outcome(reason)) && strings.Trim(reason, "01") != "", "true, false or the name of a failure")
	return FailWith(blueprint.Outcome(reason))
}

func (r scriptReader) score(item *jsonfile.Value) Result {
	number, _ := item.Token.(json.Number)
	score, err := number.Float64()
	r.Expect(item, err == nil, "a number")
	return scoreOf(score)
}

// readControl takes a node as a tree file has it, or just its kind.
func (r scriptReader) readControl(field *jsonfile.Value) {
	node := field.String()
	if _, isKind := field.Token.(string); isKind {
		node = "{" + node + ": []}"
	}
	tree, err := blueprint.Unmarshal(fmt.Appendf(nil, `{"version": 1, "name": "t", "root": %s}`, node), nil, "")
	if problems, bad := errors.AsType[blueprint.Problems](err); bad {
		r.Errorf(field, "the stand-in for %.60q: %s", field.Name, problems[0].Message)
		return
	}
	kind, _ := grammar.Of(tree.Root.Kind)
	if r.Expect(field, kind.MaxChildren > 0 && !kind.Registered && len(tree.Root.Children) == 0, `a built-in node that takes children, without any, such as "selector"`) {
		r.Control(field.Name, tree.Root)
	}
}

// frame reads the name of a field.
func (r scriptReader) frame(field *jsonfile.Value) int {
	frame, err := strconv.ParseUint(field.Name, 10, 31)
	if err != nil {
		r.Errorf(field, `%.60q must be the number of a frame, such as "2"`, field.Name)
	}
	return int(frame)
}

func (r scriptReader) event(item *jsonfile.Value) (e event) {
	if name, isText := item.Token.(string); isText {
		return event{name: name}
	}
	if r.Expect(item, item.IsObject(), `the name of an event, or {"event": name, "ports": data}`) && r.Only(item, "event", "ports") {
		e.name = r.Text(r.Need(item, "event"))
		for _, port := range r.Fields(item.Field("ports")) {
			put(&e.data, port.Name, port.Any())
		}
	}
	return e
}
