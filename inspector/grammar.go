package inspector

import (
	"cmp"
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/literaljson"
	"github.com/archebt/arche-bt/internal/base/value"
)

// setup is what the page needs for its palette and forms; see page/types.js.
type setup struct {
	Live      bool     `json:"live"`
	Documents []string `json:"documents"`
	// Recorded are those documents that only a recording has.
	Recorded []string `json:"recorded,omitempty"`
	Kinds    []entry  `json:"kinds"`
	Leaves   []entry  `json:"leaves"`
	// Events and Trees are those of the game, with their ports.
	Events []entry `json:"events"`
	Trees  []entry `json:"trees"`
	Types  []shape `json:"types"`
	Tags   []typed `json:"tags"`
	vocabulary
}

// tags are those that a form offers for a value whose type is open, each with the input that suits it.
var tags = []typed{
	{"$duration", shape{Name: "duration", Form: "duration"}},
	{"$int", shape{Name: "int", Form: "number"}},
	{"$float32", shape{Name: "float32", Form: "number"}},
	{"$text", shape{Name: "text", Form: "string"}},
}

type entry struct {
	Kind        blueprint.Kind      `json:"kind"`
	Name        string              `json:"name,omitempty"`
	Description string              `json:"description,omitempty"`
	MaxChildren int                 `json:"maxChildren"`
	Named       bool                `json:"named,omitempty"`
	Registered  bool                `json:"registered,omitempty"`
	Open        bool                `json:"open,omitempty"`
	Ports       []portEntry         `json:"ports"`
	Outcomes    []blueprint.Outcome `json:"outcomes,omitempty"`
	Failures    []blueprint.Outcome `json:"failures,omitempty"`
}

type portEntry struct {
	Name        string   `json:"name"`
	Type        shape    `json:"type"`
	Description string   `json:"description,omitempty"`
	Output      bool     `json:"output,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Fixed       bool     `json:"fixed,omitempty"`
	Choices     []string `json:"choices,omitempty"`
	Default     string   `json:"default,omitempty"`
}

// shape says which input suits a Go type.
type shape struct {
	Name   string  `json:"name"`
	Form   string  `json:"form"`
	Fields []typed `json:"fields,omitempty"`
}

type typed struct {
	Name string `json:"name"`
	Type shape  `json:"type"`
}

// describer describes types by the names that a catalogue gives them.
type describer struct {
	names map[reflect.Type]string
	// room is how many more bytes of fields may be described. A few lines of a catalogue can make
	// a struct of any number of fields; beyond this, it is typed as JSON and its keys are not offered.
	room int
}

const (
	roomForFields = 8 << 20
	bytesPerField = 64
	longestType   = 200
)

// hasRoom counts a field by the texts that describe it, and reports whether it may be described.
func (g *describer) hasRoom(texts ...string) bool {
	size := bytesPerField
	for _, text := range texts {
		size += len(text)
	}
	g.room = max(g.room-size, 0)
	return g.room > 0
}

func newSetup(catalogue *blueprint.Catalogue) setup {
	if catalogue == nil {
		catalogue = &blueprint.Catalogue{}
	}
	s := setup{Documents: []string{}, Leaves: []entry{}, Events: []entry{}, Trees: []entry{}, Tags: tags}
	g := &describer{names: map[reflect.Type]string{reflect.TypeFor[any](): "any"}, room: roomForFields}
	types := []reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[int](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
		reflect.TypeFor[string](), reflect.TypeFor[time.Duration](),
	}
	listed := map[reflect.Type]bool{}
	for _, t := range types {
		listed[t] = true
	}
	for _, name := range slices.Sorted(maps.Keys(catalogue.Types)) {
		if t := catalogue.Types[name]; !listed[t] {
			g.names[t], listed[t], types = name, true, append(types, t)
		}
	}
	for _, t := range types {
		s.Types = append(s.Types, g.shape(t, 0))
	}
	for _, kind := range grammar.Kinds() {
		s.Kinds = append(s.Kinds, g.entry(kind))
	}
	for _, leaf := range catalogue.Leaves {
		e := g.registered(leaf.Kind, leaf.Name, leaf.Ports)
		e.Description, e.Outcomes, e.Failures = leaf.Description, leaf.Outcomes, leaf.Failures
		s.Leaves = append(s.Leaves, e)
	}
	for _, event := range catalogue.Events {
		s.Events = append(s.Events, g.registered(blueprint.KindEvent, event.Name, event.Ports))
	}
	for _, tree := range catalogue.Trees {
		s.Trees = append(s.Trees, g.registered(blueprint.KindSubtree, tree.Name, tree.Ports))
	}
	s.vocabulary = g.vocabulary(catalogue, types)
	return s
}

// registered describes what a catalogue has by name, and so with all its ports.
func (g *describer) registered(of blueprint.Kind, name string, ports []blueprint.Port) entry {
	kind, _ := grammar.Of(of)
	for _, port := range ports {
		kind.Ports = append(kind.Ports, grammar.Port(port))
	}
	e := g.entry(kind)
	e.Name, e.Open = name, false
	return e
}

func (g *describer) entry(kind grammar.Kind) entry {
	e := entry{
		Kind: blueprint.Kind(kind.Name), Description: kind.Description, MaxChildren: kind.MaxChildren,
		Named: kind.Named, Registered: kind.Registered, Open: kind.Open, Ports: []portEntry{},
	}
	for _, p := range kind.Ports {
		port := portEntry{
			Name: p.Name, Type: g.shape(p.Type, 0), Description: p.Description,
			Output: p.Output, Required: p.Required, Fixed: p.Fixed, Choices: p.Choices,
		}
		if p.Default != nil {
			port.Default = strings.Trim(literalJSON(p.Default), `"`)
		}
		e.Ports = append(e.Ports, port)
	}
	return e
}

// maxFormDepth is how far structs within structs get an input for each field.
// Through an embedded pointer, a struct can hold itself.
const maxFormDepth = 8

// shape follows the rules by which literals are read.
func (g *describer) shape(t reflect.Type, depth int) shape {
	s := shape{Name: g.name(t), Form: "json"}
	switch pointer := reflect.PointerTo(t); {
	case t == reflect.TypeFor[time.Duration]() || t == reflect.TypeFor[*time.Duration]():
		s.Form = "duration"
	case pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
	case t.Kind() == reflect.String || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		s.Form = "string"
	case t.Kind() == reflect.Bool:
		s.Form = "bool"
	case value.Ordered(t): // and no string
		s.Form = "number"
	case t.Kind() == reflect.Struct && depth < maxFormDepth && g.room > 0:
		if fields := g.fields(t, depth); g.room > 0 {
			s.Form, s.Fields = "struct", fields
		}
	}
	return s
}

func (g *describer) fields(t reflect.Type, depth int) (fields []typed) {
	for _, f := range literaljson.Fields(t) {
		if g.hasRoom(f.Name, g.name(f.Type)) {
			fields = append(fields, typed{f.Name, g.shape(f.Type, depth+1)})
		}
	}
	return fields
}

func (g *describer) name(t reflect.Type) string {
	return excerpt.Of(cmp.Or(g.names[t], t.String()), longestType)
}
