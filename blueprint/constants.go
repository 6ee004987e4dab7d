package blueprint

import (
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// Constants are named literals that any number of trees may share. A key or an expression may name one.
// They are compiled into the tree, so they take no room in an agent, and change when it is reloaded.
type Constants struct {
	Values map[string]any
	// Source is the file that holds them, if they have one of their own.
	Source Source
}

// maxSets bounds the list of a file's constants, of which each of its subtrees has a copy.
const maxSets = 64

// LoadConstants reads a file of constants, for [Tree.Constants] of a tree that is built in Go.
// The error, if any, is a [Problems].
func LoadConstants(fsys fs.FS, name string) (*Constants, error) {
	l := newLoader(fsys, treeLimits)
	top, fault := l.open(name)
	if top != nil && !holdsConstants(top) {
		top, fault = nil, notConstants
	}
	f := l.read(name, top)
	if fault != "" {
		l.report(Source{File: name}, fault)
	}
	if l.problems != nil {
		return nil, l.problems
	}
	return f.constants, nil
}

const notConstants = `it is not a file of constants, which reads {"version": 1, "constants": {...}}`

// holdsConstants tells a file of constants from a tree, and from a catalogue, whose constants are a list.
func holdsConstants(top *jsonfile.Value) bool {
	values := top.Field("constants")
	return values != nil && values.IsObject() && top.Field("root") == nil
}

// pendingConstants stands in a tree for a file that may not have been read yet.
type pendingConstants struct {
	set  *Constants
	tree *Tree
	file string
	at   Source
}

func (l *loader) fill(use pendingConstants) {
	f, fault := l.follow(use.at.File, use.file, "constants are read from a .json file")
	if f.constants != nil {
		*use.set = *f.constants
	} else if f.main != nil {
		fault = notConstants
	}
	if fault != "" {
		l.tree = use.tree
		l.report(use.at, fmt.Sprintf("file %.200q: %s", use.file, fault))
	}
}

func (r reader) readConstantsFile(top *jsonfile.Value) *Constants {
	r.Only(top, "version", "constants", "note", "$schema")
	r.Text(top.Field("note"))
	r.Text(top.Field("$schema"))
	return &Constants{Values: r.readValues(top.Field("constants")), Source: Source{r.file, top.Line}}
}

// readConstantsList reads a tree's field, which holds a file's name, an object of values, or a list of those.
func (r reader) readConstantsList(v *jsonfile.Value) (sets []*Constants) {
	if v == nil {
		return nil
	}
	items := v.Items
	if !v.IsList() {
		items = []jsonfile.Value{*v}
	}
	if len(items) > maxSets {
		r.Errorf(v, `"constants" may list at most %d files and objects`, maxSets)
		return nil
	}
	for _, item := range items {
		set := &Constants{}
		if name, isName := item.Token.(string); isName && name != "" {
			set.Source.File = name
			r.uses = append(r.uses, pendingConstants{set, r.tree, name, Source{r.file, item.Line}})
		} else if r.Expect(&item, item.IsObject(), `the name of a file of constants, or an object such as {"Speed": 2}`) {
			set.Values = r.readValues(&item)
		}
		sets = append(sets, set)
	}
	return sets
}

func (r reader) readValues(object *jsonfile.Value) map[string]any {
	values := map[string]any{}
	for i := 0; i < len(object.Items) && !r.isFull(); i++ {
		v := &object.Items[i]
		values[v.Name] = r.argument(v)
		if fault := faultOfConstant(v.Name, values[v.Name]); fault != "" && !r.verbatim {
			r.Errorf(v, "%s", fault)
		}
	}
	return values
}

func faultOfConstant(name string, value any) string {
	if !token.IsIdentifier(name) {
		return fmt.Sprintf("%.60q cannot name a constant: use letters, digits and _, no digit first, and no keyword of Go", name)
	}
	switch value.(type) {
	case nil:
		return fmt.Sprintf("constant %.60q has no value", name)
	case Key, Expression, Live:
		return fmt.Sprintf("constant %.60q must be a literal, not a key or an expression", name)
	}
	return ""
}

// constants writes those that a tree does not get from the first tree of its file.
func (w *writer) constants(tree *Tree, level int) {
	sets := tree.Constants
	if main := w.held[0]; tree != main {
		if shared := len(main.Constants); shared <= len(sets) && reflect.DeepEqual(sets[:shared], main.Constants) {
			sets = sets[shared:]
		} else if !slices.Contains(main.Subtrees, tree) {
			w.refuseCapture(tree, main.Constants)
		}
	}
	sets = slices.DeleteFunc(slices.Clone(sets), func(set *Constants) bool { return set == nil })
	if len(sets) == 0 {
		return
	}
	if len(sets) > maxSets {
		w.errorf("a file may list at most %d sets of constants", maxSets)
	}
	// Only the values get lines of their own.
	w.item(level, `"constants": [`)
	for _, set := range sets {
		if w.separate(" "); w.canReferTo(set.Source.File) {
			w.write(w.reference(set.Source.File))
			continue
		}
		w.write("{")
		for _, name := range slices.Sorted(maps.Keys(set.Values)) {
			if fault := faultOfConstant(name, set.Values[name]); fault != "" {
				w.errorf("%s", fault)
			}
			if w.goesOn() {
				w.item(level+1, w.quote(name), ": ", w.argument(name, set.Values[name], !isUntypedInGo(set.Values[name])))
			}
		}
		w.end(level, "}")
	}
	w.write("]")
}

// isUntypedInGo reports whether a constant adapts to its use, as a plain number in a file does.
func isUntypedInGo(value any) bool {
	_, isInt := value.(int)
	return isInt
}

// leadingNames matches the names in a key or expression that are not fields, and its strings so as to pass over them.
var leadingNames = regexp.MustCompile(`"(\\.|[^"\\])*"|\.?[\pL_][\pL\pN_]*`)

// refuseCapture reports a name of a called tree that would mean something else among the constants of its caller's file.
func (w *writer) refuseCapture(tree *Tree, inherited []*Constants) {
	has := func(sets []*Constants, name string) bool {
		return slices.ContainsFunc(sets, func(set *Constants) bool { return set != nil && set.Values[name] != nil })
	}
	for n := range tree.Nodes() {
		for _, port := range slices.Sorted(maps.Keys(n.Ports)) {
			switch n.Ports[port].(type) {
			case Key, Expression, Live:
			default:
				if n.Kind != KindExpr {
					continue
				}
			}
			for _, name := range leadingNames.FindAllString(fmt.Sprint(n.Ports[port]), -1) {
				isNamed := func(v Variable) bool { return v.Name == name }
				if has(inherited, name) && !has(tree.Constants, name) && !slices.ContainsFunc(tree.Variables, isNamed) {
					w.errorf("in one file with its caller, %.60q would become the caller's constant", name)
					return
				}
			}
		}
	}
}
