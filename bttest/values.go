package bttest

import (
	"cmp"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/program/syntax"
)

// set writes to a variable of the agent's tree, or to a field of one.
func (p *player) set(s setting) {
	p.frame.set = append(p.frame.set, s.key)
	a, tree, found := p.engine.Find(p.agent)
	if !found {
		p.failf("%.60q cannot be set, since the agent has no tree", s.key)
		return
	}
	path := strings.Split(s.key, ".")
	if tree.Variable(s.key) != nil {
		path = []string{s.key}
	}
	variable := tree.Variable(path[0])
	if variable == nil || variable.Prefix() != "" {
		var names []string
		for _, v := range tree.Blueprint().Variables {
			names = append(names, v.Name)
		}
		p.failf("there is no variable %.60q to set%s", path[0], suggest.Hint(path[0], names))
		return
	}
	machine := p.engine.Machine()
	machine.Attend(a)
	defer machine.Done()
	place := machine.Memory().Variable(variable)
	for _, field := range path[1:] {
		if place.Kind() != reflect.Struct || !place.FieldByName(field).CanSet() {
			p.failf("%.60q cannot be set, since a %v has no field %.60q", s.key, place.Type(), field)
			return
		}
		place = place.FieldByName(field)
	}
	if name, isText := s.value.(string); isText && p.enums.Values[name] != nil && place.Kind() != reflect.String {
		s.value = p.enums.Values[name]
	}
	if v, err := program.Convert(s.value, place.Type()); err != nil {
		p.failf("%.60q has type %v: %w", s.key, place.Type(), err)
	} else {
		place.Set(v)
	}
}

// shape is the type of a key that a script sets: its own, or that of a struct with the fields that are set.
type shape struct {
	own    reflect.Type
	fields map[string]*shape
}

func (s *shape) add(path []string, t reflect.Type) {
	if len(path) == 0 {
		s.own = cmp.Or(s.own, t)
		return
	}
	if s.fields[path[0]] == nil {
		put(&s.fields, path[0], &shape{})
	}
	s.fields[path[0]].add(path[1:], t)
}

func (s *shape) build() reflect.Type {
	var fields []reflect.StructField
	for _, name := range sortedKeys(s.fields) {
		fields = append(fields, reflect.StructField{Name: name, Type: s.fields[name].build()})
	}
	if fields == nil {
		return s.own
	}
	return reflect.StructOf(fields)
}

// supplyValues gives the keys that the script sets a place and a type. Those of the game become variables that all the trees share.
func (r *rewriter) supplyValues(roots []*blueprint.Tree) {
	main, settings := roots[0], inOrder(r.script.values)
	probe, declared := *main, variablesOf(main)
	probe.Variables = slices.Clone(main.Variables)
	for _, s := range settings {
		if _, has := declared[s.key]; !has {
			declared[s.key], probe.Variables = -1, append(probe.Variables, blueprint.Variable{Name: s.key})
		}
	}
	_, inferred := program.Survey(&probe, r.ai.Catalogue())
	var all shape
	for _, s := range settings {
		path := strings.Split(s.key, ".")
		isField := func(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }
		if declared[s.key] >= 0 || len(path) > syntax.MaxDepth || slices.ContainsFunc(path[1:], func(name string) bool { return !isField(name) }) {
			path = []string{s.key}
		}
		all.add(path, cmp.Or(inferred[s.key], program.SuggestedType(s.value)))
	}
	declared = variablesOf(main)
	for _, name := range sortedKeys(all.fields) {
		t := all.fields[name].build()
		supplied := blueprint.Variable{Name: name, Type: t.String(), Initial: reflect.Zero(t).Interface()}
		if place, isOwn := declared[name]; !isOwn {
			r.share(roots, supplied)
		} else if inferred[name] == nil || all.fields[name].fields != nil && main.Variables[place].Initial == nil {
			main.Variables[place] = supplied
		}
	}
}

// share declares a variable in each tree that has none of its name, and has their calls pass it on.
func (r *rewriter) share(roots []*blueprint.Tree, v blueprint.Variable) {
	sharing, isUsed := map[*blueprint.Tree]bool{}, false
	for _, root := range roots {
		for _, tree := range root.Trees() {
			if !slices.ContainsFunc(tree.Variables, func(own blueprint.Variable) bool { return own.Name == v.Name }) {
				sharing[tree], tree.Variables = true, append(tree.Variables, v)
			}
		}
	}
	allShare := !slices.ContainsFunc(roots, func(root *blueprint.Tree) bool { return !sharing[root] })
	for tree := range sharing {
		for n := range tree.Nodes() {
			for _, argument := range n.Ports {
				text := reflect.ValueOf(argument)
				isUsed = isUsed || text.Kind() == reflect.String && strings.Contains(text.String(), v.Name)
			}
			if sharing[n.Tree] || n.Kind == blueprint.KindRun && allShare && v.Name != "run" {
				*n = n.Bind(v.Name, blueprint.Key(v.Name))
			}
		}
	}
	if !isUsed {
		r.warn(fmt.Errorf("the script sets %.60q, which nothing reads%s", v.Name, suggest.Key(v.Name, variablesOf(roots[0], v.Name))))
	}
}

// variablesOf returns the place of each in the tree's list, apart from some.
func variablesOf(tree *blueprint.Tree, except ...string) map[string]int {
	places := map[string]int{}
	for place, v := range tree.Variables {
		if !slices.Contains(except, v.Name) {
			places[v.Name] = place
		}
	}
	return places
}
