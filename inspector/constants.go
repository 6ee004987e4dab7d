package inspector

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// wireConstants is an entry of a tree's list: either the name of a file, or values.
type wireConstants struct {
	File   string         `json:"file,omitempty"`
	Values []wireConstant `json:"values"`
}

type wireConstant struct {
	Name  string    `json:"name"`
	Value wireValue `json:"value"`
}

// wireTable is a file of constants, in the file's order.
type wireTable struct {
	Note   string         `json:"note,omitempty"`
	Values []wireConstant `json:"values"`
}

// constants leaves out those that a tree has from the first of its file. A tree that was compiled or imported
// has the values of every set; one that was read verbatim has only what it lists, and of a file only the name.
func (e encoder) constants(tree, first *blueprint.Tree) (all []wireConstants) {
	sets := tree.Constants
	if shared := len(first.Constants); tree != first && shared <= len(sets) && !e.verbatim && reflect.DeepEqual(sets[:shared], first.Constants) {
		sets = sets[shared:]
	}
	for _, set := range sets {
		if set == nil {
			continue
		}
		wire := wireConstants{Values: []wireConstant{}}
		if set.Values == nil {
			wire.File = set.Source.File
		}
		for _, name := range slices.Sorted(maps.Keys(set.Values)) {
			wire.Values = append(wire.Values, wireConstant{name, e.value(site{tree: tree, set: set, port: name}, set.Values[name])})
		}
		all = append(all, wire)
	}
	return all
}

// holdsConstants and isForeign sort files as [blueprint.LoadFolder] does.
func holdsConstants(top *jsonfile.Value) bool {
	values := top.Field("constants")
	return values != nil && values.IsObject() && top.Field("root") == nil
}

func isForeign(top *jsonfile.Value) bool {
	return top.Field("name") == nil && top.Field("root") == nil && !holdsConstants(top)
}

// parseTable takes any name and value, so that unfinished work opens, but no field that saving would lose.
func parseTable(name string, top *jsonfile.Value) (_ wireFile, problems blueprint.Problems) {
	c := jsonfile.Checker{Report: func(line int, message string) {
		problems = append(problems, blueprint.Problem{Source: blueprint.Source{File: name, Line: line}, Message: message})
	}}
	c.Version(top, 1)
	c.Only(top, "version", "constants", "note", "$schema")
	table := &wireTable{Note: c.Text(top.Field("note")), Values: []wireConstant{}}
	for _, v := range top.Field("constants").Items {
		table.Values = append(table.Values, wireConstant{v.Name, verbatimValue(site{}, json.RawMessage(v.String()))})
	}
	file := wireFile{Path: name, Schema: c.Text(top.Field("$schema")), Trees: []wireTree{}, Table: table}
	return file, problems
}
