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
	Kinds     []entry  `json:"kinds"`
	Leaves    []entry  `json:"leaves"`
	Keys      []typed  `json:"keys"`
	Types     []shape  `json:"types"`
	Tags      []typed  `json:"tags"`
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
	Ports       []portEntry         `json:"ports"`
	Outcomes    []blueprint.Outcome `json:"outcomes,omitempty"`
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
	names   map[reflect.Type]string
	visible map[reflect.Type][]reflect.StructField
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
	s := setup{Documents: []string{}, Leaves: []entry{}, Keys: []typed{}, Tags: tags}
	g := &describer{names: map[reflect.Type]string{reflect.TypeFor[any](): "any"}, room: roomForFields}
	g.visible = map[reflect.Type][]reflect.StructField{}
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
		kind, _ := grammar.Of(leaf.Kind)
		kind.Description = leaf.Description
		for _, port := range leaf.Ports {
			kind.Ports = append(kind.Ports, grammar.Port(port))
		}
		e := g.entry(kind)
		e.Name, e.Outcomes = leaf.Name, leaf.Outcomes
		s.Leaves = append(s.Leaves, e)
	}
	for _, component := range catalogue.Components {
		s.Keys = g.appendKeys(s.Keys, component.Name, component.Type)
	}
	return s
}

func (g *describer) entry(kind grammar.Kind) entry {
	e := entry{
		Kind: blueprint.Kind(kind.Name), Description: kind.Description, MaxChildren: kind.MaxChildren,
		Named: kind.Named, Registered: kind.Registered, Ports: []portEntry{},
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

// appendKeys adds a key and those of its fields, by name and type alone.
func (g *describer) appendKeys(keys []typed, key string, t reflect.Type) []typed {
	keys = append(keys, typed{key, shape{Name: g.name(t), Form: "json"}})
	if t.Kind() != reflect.Struct || g.room == 0 {
		return keys
	}
	if g.visible[t] == nil {
		g.visible[t] = reflect.VisibleFields(t)
	}
	for _, f := range g.visible[t] {
		if g.hasRoom(key, f.Name, g.name(f.Type)) && f.IsExported() {
			keys = g.appendKeys(keys, key+"."+f.Name, f.Type)
		}
	}
	return keys
}
