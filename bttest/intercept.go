package bttest

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// A leaf that is registered keeps its ports, types and outcomes when it is scripted: only its functions are replaced.
// So the tree under test is the one that the game compiles.

// interceptor stands between the engine and one leaf.
type interceptor struct {
	*player
	leaf              *exec.Leaf
	standIn, scripted bool
}

// intercept has all the leaves recorded, and the scripted ones follow the script. Trees that are compiled by now do not notice.
func (p *player) intercept() error {
	for _, leaf := range p.engine.Leaves() {
		kind := p.script.kindOf(leaf.Name)
		answersForOther := kind == blueprint.KindCondition && (leaf.Kind == blueprint.KindScope || leaf.Kind == blueprint.KindScore)
		if kind != "" && kind != leaf.Kind && !answersForOther {
			return fmt.Errorf("%q is scripted as kind %s, but registered as kind %s", leaf.Name, kind, leaf.Kind)
		}
		isStandIn := leaf.Type == reflect.TypeFor[standInTask]() || leaf.Type == reflect.TypeFor[standInPorts]()
		leaf.Concurrent = leaf.Concurrent && kind == "" // all agents share the script
		switch i := (interceptor{p, leaf, isStandIn, isStandIn || kind != ""}); {
		case leaf.Kind == blueprint.KindTask:
			i.task()
		case leaf.Kind == blueprint.KindScore && i.scripted:
			leaf.Score = func(_ *exec.View, data unsafe.Pointer) float64 { return i.play(data).score }
		case leaf.Kind == blueprint.KindAction || i.scripted:
			i.instant()
		}
	}
	return nil
}

func (i interceptor) name(data unsafe.Pointer) string {
	if i.standIn {
		return (*standInPorts)(data).Name
	}
	return i.leaf.Name
}

// play returns the next result of a scripted leaf, and gives its value the outputs of that.
func (i interceptor) play(data unsafe.Pointer) Result {
	result := i.next(i.name(data))
	if result.outputs == nil {
		return result
	}
	outputs := slices.DeleteFunc(slices.Clone(i.leaf.Fields), func(f value.Field) bool { return !f.Output })
	if i.standIn {
		i.failf("%q is to write outputs, but is not registered, so it has no ports; use Set", i.name(data))
	} else if err := fill(data, outputs, result.outputs); err != nil {
		i.failf("the outputs of %q do not fit: %w", i.name(data), err)
	}
	return result
}

// fill sets the fields of a value by the names of their ports.
func fill(data unsafe.Pointer, fields []value.Field, values map[string]any) error {
	var ports []string
	for _, field := range fields {
		literal, given := values[field.Name]
		if ports = append(ports, field.Name); !given {
			continue
		}
		v, err := program.Convert(literal, field.Type)
		if err != nil {
			return fmt.Errorf("port %.60q has type %v: %w", field.Name, field.Type, err)
		}
		if value.At(field.Type, unsafe.Add(data, field.Offset)).Set(v); field.Optional {
			*(*bool)(unsafe.Add(data, field.GivenOffset)) = true
		}
	}
	for _, port := range sortedKeys(values) {
		if !slices.Contains(ports, port) {
			return unknownPort(fmt.Sprintf("there is no port %.60q%s", port, suggest.Hint(port, ports)))
		}
	}
	return nil
}

type unknownPort string

func (e unknownPort) Error() string { return string(e) }

// instant is for a condition, an action or a scope.
func (i interceptor) instant() {
	call := i.leaf.Call
	if i.scripted {
		call = func(view *exec.View, data unsafe.Pointer) bool {
			result := i.play(data)
			if result.isNamedFailure() {
				view.Refuse(view.Round, result.outcome)
			}
			i.record(view, func() { i.noteEnd(i.name(data), result.outcome) })
			return !result.failed
		}
	}
	if i.leaf.Kind == blueprint.KindScope {
		i.leaf.Stop = func(*exec.View, unsafe.Pointer, exec.End) {}
	}
	i.leaf.Call = func(view *exec.View, data unsafe.Pointer) bool {
		if i.leaf.Kind == blueprint.KindAction {
			i.record(view, func() {
				i.frame.Did, i.frame.ran = append(i.frame.Did, i.name(data)), append(i.frame.ran, i.name(data))
			})
		}
		return call(view, data)
	}
}

func (i interceptor) task() {
	start, stop := i.leaf.Start, i.leaf.Stop
	if i.scripted {
		i.leaf.System, start, stop = nil, i.planEnd, nil
	}
	i.leaf.Start = func(view *exec.View, data unsafe.Pointer) {
		i.record(view, func() {
			i.running[ticketOf(view)] = fmt.Sprintf("%s@%d", i.name(data), i.frame.Number)
			i.frame.ran = append(i.frame.ran, i.name(data))
		})
		if start != nil {
			start(view, data)
		}
	}
	i.leaf.Stop = func(view *exec.View, data unsafe.Pointer, end exec.End) {
		i.record(view, func() {
			delete(i.running, ticketOf(view))
			if i.frame.stops = append(i.frame.stops, leafEnd{i.name(data), end.Outcome}); end.Outcome != "" {
				i.noteEnd(i.name(data), end.Outcome)
			}
		})
		if stop != nil {
			stop(view, data, end)
		}
	}
}

func (i interceptor) planEnd(view *exec.View, data unsafe.Pointer) {
	if result := i.play(data); result.outcome != "" {
		due := i.frame.Number + result.frames
		i.endings[due] = append(i.endings[due], ending{ticketOf(view), result.outcome})
	}
}

func ticketOf(view *exec.View) bttask.Ticket {
	cursor := view.Cursor(view.Round)
	return bttask.Ticket{Agent: cursor.Agent, Run: cursor.Run}
}

// record calls note if the view is of the agent under test.
func (p *player) record(view *exec.View, note func()) {
	if view.Cursor(view.Round).Agent == p.agent {
		note()
	}
}

func (p *player) noteEnd(name string, outcome blueprint.Outcome) {
	p.lastEnd = leafEnd{name, outcome}
}
