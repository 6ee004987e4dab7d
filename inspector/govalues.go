package inspector

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/literaljson"
	"github.com/archebt/arche-bt/internal/program"
)

// A tree that is built in Go may hold what no file can: a pointer into the game, a function,
// a struct in a port of type any. The page names such a literal, and the game puts it back.

// goValue is a literal of a running tree that is more than its JSON.
type goValue struct {
	// ID comes from the type and the JSON, so it holds when the game is started again.
	ID   string `json:"id"`
	JSON string `json:"json"`
	// Lossy marks one of which JSON would lose a part.
	Lossy bool `json:"lossy,omitempty"`
	value any
	// edit is the JSON that the page has applied in its place, if any.
	edit string
}

// goValues are the literals of the tree that the game itself last compiled under some name.
// They do not change, so any goroutine may read them.
type goValues struct {
	byID map[string]*goValue
	// running is that tree or the page's edit of it, and inOrder has an entry for each of its sites.
	running *blueprint.Tree
	inOrder []*goValue
	// version is the key of running.
	version string
}

// goValuesOf belongs to the game's goroutine, since a literal may point into the game.
func (g *game) goValuesOf(tree *bttask.Tree) goValues {
	running := tree.Blueprint()
	if g.goValues[running.Name].running == running {
		return g.goValues[running.Name]
	}
	values, twins := goValues{byID: map[string]*goValue{}, running: running, version: g.versions.current(tree).key}, map[string]int{}
	for _, at := range sitesOf(running) {
		var held *goValue
		if value := at.value(); !fitsAFile(value) {
			_, lost := literaljson.Encode(value)
			held = &goValue{JSON: literalJSON(value), Lossy: lost != nil, value: value}
			content := digest(fmt.Appendf(nil, "%T %s", value, held.JSON))
			twins[content]++
			held.ID = fmt.Sprint(content, "-", twins[content])
			values.byID[held.ID] = held
		}
		values.inOrder = append(values.inOrder, held)
	}
	g.goValues[running.Name] = values
	return values
}

func fitsAFile(value any) bool {
	switch value.(type) {
	case nil, bool, string, json.Number, blueprint.Key, blueprint.Text, blueprint.Expression, blueprint.Live:
		return true
	}
	return numberTag(value) != ""
}

func (v goValues) bySite() map[site]*goValue {
	held := map[site]*goValue{}
	for i, at := range sitesOf(v.running) {
		held[at] = v.inOrder[i]
	}
	return held
}

// restore replaces each {"$go": ID, "json": ..., "edited": ..., "lossy": ...} in a tree from
// the page. It returns what each site came from.
func (v goValues) restore(tree *blueprint.Tree) (inOrder []*goValue, problems blueprint.Problems) {
	for _, at := range sitesOf(tree) {
		marker, _ := at.value().(map[string]any)
		id, isMarker := marker["$go"].(string)
		held := v.byID[id]
		switch inOrder = append(inOrder, held); {
		case !isMarker:
		case held == nil && marker["lossy"] == true && marker["edited"] != true:
			problems = append(problems, blueprint.Problem{
				Source: at.source(), Tree: at.tree.Name, Message: "the game no longer has the Go value that was given here; give another",
			})
		case held == nil:
			at.give(marker["json"])
		case marker["edited"] != true:
			at.give(held.value)
		default:
			edited := *held
			edited.edit, inOrder[len(inOrder)-1] = literalJSON(marker["json"]), &edited
			at.give(marker["json"]) // if it does not fit the type, compiling says why
			if typed, err := program.Convert(marker["json"], reflect.TypeOf(held.value)); err == nil {
				at.give(typed.Interface())
			}
		}
	}
	return inOrder, problems
}

// sitesOf returns the sites of a tree and its callees, in an order that copying the tree keeps.
func sitesOf(main *blueprint.Tree) (sites []site) {
	for _, tree := range treesWithCallees(main) {
		for i := range tree.Variables {
			sites = append(sites, site{tree: tree, variable: &tree.Variables[i]})
		}
		for _, set := range tree.Constants {
			if set == nil {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(set.Values)) {
				sites = append(sites, site{tree: tree, set: set, port: name})
			}
		}
		for n := range tree.Nodes() {
			for _, port := range slices.Sorted(maps.Keys(n.Ports)) {
				sites = append(sites, site{tree: tree, node: n, port: port})
			}
		}
	}
	return sites
}

func (s site) value() any {
	if s.variable != nil {
		return s.variable.Initial
	}
	return s.values()[s.port]
}

func (s site) give(value any) {
	if s.variable != nil {
		s.variable.Initial = value
	} else {
		s.values()[s.port] = value
	}
}

func (s site) values() map[string]any {
	if s.set != nil {
		return s.set.Values
	}
	return s.node.Ports
}

func (s site) source() blueprint.Source {
	switch {
	case s.variable != nil:
		return s.variable.Source
	case s.set != nil:
		return s.tree.Source
	}
	return s.node.Source
}
