package inspector

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/program"
)

// entityType is what catalogues call an entity.
const entityType = "ecs.Entity"

// vocabulary is what keys and expressions may name, besides what their own files declare.
type vocabulary struct {
	Keys      []word `json:"keys"`
	Functions []word `json:"functions"`
	// Members has, by the name of a type, its fields, the components of an entity, or as "[]" the element of a list.
	Members map[string][]word `json:"members"`
}

type word struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	Hint string `json:"hint,omitempty"`
}

func (g *describer) vocabulary(catalogue *blueprint.Catalogue, types []reflect.Type) vocabulary {
	v := vocabulary{Keys: []word{}, Members: map[string][]word{entityType: {}}}
	add := func(name string, t reflect.Type, hint string) {
		v.Keys, types = append(v.Keys, word{name, g.name(t), hint}), append(types, t)
	}
	for _, component := range catalogue.Components {
		add(component.Name, component.Type, "")
	}
	v.Members[entityType] = slices.Clone(v.Keys)
	for _, resource := range catalogue.Resources {
		add(resource.Name, resource.Type, "resource")
	}
	for _, name := range slices.Sorted(maps.Keys(catalogue.Constants)) {
		if value := catalogue.Constants[name]; value != nil {
			add(name, reflect.TypeOf(value), "= "+excerpt.Of(literalJSON(value), longestType))
		}
	}
	v.Keys = append(v.Keys, word{"self", entityType, "the agent"})

	for _, f := range catalogue.Functions {
		var parameters []string
		for _, t := range f.Parameters {
			parameters = append(parameters, g.name(t))
		}
		v.Functions = append(v.Functions, word{Name: f.Name, Hint: "(" + strings.Join(parameters, ", ") + ") " + g.name(f.Result)})
	}
	for _, builtin := range program.Builtins {
		v.Functions = append(v.Functions, word{Name: builtin.Name, Hint: strings.TrimPrefix(builtin.Description, builtin.Name)})
	}

	for i := 0; i < len(types) && g.room > 0; i++ {
		name := g.name(types[i])
		if _, isKnown := v.Members[name]; isKnown {
			continue
		}
		members := []word{}
		for _, f := range membersOf(types[i]) {
			if f.IsExported() && g.hasRoom(name, f.Name, g.name(f.Type)) {
				members, types = append(members, word{Name: f.Name, Type: g.name(f.Type)}), append(types, f.Type)
			}
		}
		v.Members[name] = members
	}
	return v
}

func membersOf(t reflect.Type) []reflect.StructField {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t.Kind() {
	case reflect.Struct:
		return reflect.VisibleFields(t)
	case reflect.Slice, reflect.Array:
		return []reflect.StructField{{Name: "[]", Type: t.Elem()}}
	default:
		return nil
	}
}
