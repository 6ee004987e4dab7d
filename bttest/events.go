package bttest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// declareEvents gives data to the events that the game has not declared. A port has the type
// of a key that receives it, or else that of what the tree or the script raises.
func (r *rewriter) declareEvents(given []program.Given) {
	events := map[string]map[string]reflect.Type{}
	for _, kind := range []blueprint.Kind{blueprint.KindEvent, blueprint.KindRaise} {
		for _, g := range given {
			if g.Node.Kind == kind && !slices.Contains([]string{"", "-", "on"}, g.Port) && !strings.Contains(g.Port, ",") {
				ports := events[g.Node.Name]
				put(&ports, g.Port, cmp.Or(ports[g.Port], g.Type))
				events[g.Node.Name] = ports
			}
		}
	}
	for _, e := range inOrder(r.script.events) {
		for port, literal := range e.data {
			if t, isUsed := events[e.name][port]; isUsed && t == nil {
				events[e.name][port] = program.SuggestedType(literal)
			}
		}
	}
	for _, name := range sortedKeys(events) {
		if name == "" || r.engine.EventNamed(name) != nil {
			continue
		}
		var fields []reflect.StructField
		for i, port := range sortedKeys(events[name]) {
			t := cmp.Or(events[name][port], reflect.TypeFor[any]())
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("Port", i), Type: t, Tag: reflect.StructTag(fmt.Sprintf("bt:%q", port))})
		}
		r.engine.DeclareEvent(name, reflect.StructOf(fields), 0)
	}
}

func (p *player) raise(e event) {
	p.frame.raised = append(p.frame.raised, e.name)
	kind := p.engine.EventNamed(e.name)
	if kind == nil {
		p.ai.Raise(p.agent, e.name) // which reports it
		return
	}
	data := reflect.New(kind.Type).UnsafePointer()
	err := fill(data, kind.Fields, e.data)
	if _, isSpare := errors.AsType[unknownPort](err); isSpare {
		p.warn(fmt.Errorf("the event %.60q is raised with data that no node reads: %w", e.name, err))
	} else if err != nil {
		p.failf("the data of the event %.60q does not fit: %w", e.name, err)
		return
	}
	p.engine.Raise(p.agent, kind, data)
}
