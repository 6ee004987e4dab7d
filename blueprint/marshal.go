package blueprint

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// Marshal returns a tree as a file that [Load] reads, laid out for small diffs.
// The error, if any, is a [Problems] that names what cannot be saved.
//
// The file holds the tree, its [Tree.Subtrees] and all that they call. But if
// the tree came from a file, a call into another .json file stays a reference,
// and so do [Constants] that have a file of their own.
func Marshal(tree *Tree) ([]byte, error) {
	if tree == nil {
		return nil, Problems{{Message: "there is no tree"}}
	}
	w := &writer{file: tree.Source.File, met: map[*Tree]bool{}, untyped: map[*Tree]map[string]bool{}}
	w.hold(tree)
	for _, subtree := range tree.Subtrees {
		w.hold(subtree)
	}
	w.write("{")
	if tree.Schema != "" {
		w.item(1, `"$schema": `, w.quote(tree.Schema))
	}
	w.item(1, `"version": `, strconv.Itoa(formatVersion))
	w.treeFields(tree, 1)
	w.subtrees()
	w.end(0, "}\n")

	// These checks come last, when the size is known to be within the limits.
	if w.problems == nil {
		w.refuseCycles(tree)
	}
	if w.problems == nil {
		if _, err := jsonfile.Parse(w.text); err != nil {
			return nil, Problems{{Source: Source{File: w.file}, Message: "it would not load again: " + err.Message}}
		}
		return w.text, nil
	}
	return nil, w.problems
}

type writer struct {
	trail
	indenter
	file string
	// held are the trees that go into the file.
	held  []*Tree
	met   map[*Tree]bool
	nodes int
	// stopped is set once a limit has been passed.
	stopped bool
	// untyped holds the names of each tree's variables whose type is open.
	untyped map[*Tree]map[string]bool
}

func (w *writer) hold(tree *Tree) {
	if tree != nil && !w.met[tree] {
		w.met[tree], w.held = true, append(w.held, tree)
	}
}

func (w *writer) errorf(format string, args ...any) {
	var at Source
	if len(w.steps) > 0 {
		at = w.steps[len(w.steps)-1].node.Source
	} else if w.tree != nil {
		at = w.tree.Source
	}
	w.report(at, fmt.Sprintf(format, args...))
}

// goesOn reports whether the file is still within its limits, and notes it when it no longer is.
func (w *writer) goesOn() bool {
	switch {
	case w.stopped || w.isFull():
	case w.nodes > grammar.MaxNodes:
		w.errorf("there are more than %d nodes", grammar.MaxNodes)
	case w.written > jsonfile.MaxSize:
		w.errorf("the file would be larger than %d MiB", jsonfile.MaxSize>>20)
	default:
		return true
	}
	w.stopped = true
	return false
}

func (w *writer) quote(text string) string {
	if !utf8.ValidString(text) {
		w.errorf("%.60q cannot be saved: it is not UTF-8 text", text)
	}
	return (&jsonfile.Value{Token: text}).String()
}

// optional writes a field for text that is not empty.
func (w *writer) optional(name, text string) {
	if text != "" {
		w.field(name, w.quote(text))
	}
}

func (w *writer) argument(name string, argument any, keepType bool) string {
	text, err := formatArgument(argument, keepType)
	if err != nil {
		w.errorf("the value of %.60q cannot be saved: %v", name, err)
	}
	return text
}

// subtrees writes the held trees after the first. Writing one may hold more.
func (w *writer) subtrees() {
	if len(w.held) == 1 {
		return
	}
	w.item(1, `"subtrees": [`)
	// Go code that builds one subtree twice makes two equal trees of one name.
	written := map[string]string{w.held[0].Name: ""}
	for i := 1; i < len(w.held) && w.goesOn(); i++ {
		subtree, before := w.held[i], len(w.text)
		w.item(2, "{")
		start := len(w.text)
		w.treeFields(subtree, 3)
		w.end(2, "}")
		other, taken := written[subtree.Name]
		if !taken {
			written[subtree.Name] = string(w.text[start:])
			continue
		}
		if other != string(w.text[start:]) {
			w.errorf("two different trees have this name, so one file cannot hold both")
		}
		w.text = w.text[:before]
	}
	w.end(1, "]")
}

func (w *writer) treeFields(tree *Tree, level int) {
	w.tree = tree
	w.item(level, `"name": `, w.quote(tree.Name))
	if tree.Note != "" {
		w.item(level, `"note": `, w.quote(tree.Note))
	}
	w.constants(tree, level)
	if len(tree.Variables) > 0 {
		w.item(level, `"variables": [`)
		for i := 0; i < len(tree.Variables) && w.goesOn(); i++ {
			w.item(level + 1)
			w.variable(tree.Variables[i])
		}
		w.end(level, "]")
	}
	w.item(level, `"root": `)
	if reflect.DeepEqual(tree.Root, Node{Source: tree.Root.Source}) {
		w.write("null")
	} else {
		w.node(&tree.Root, 0, 1, level)
	}
}

func (w *writer) variable(v Variable) {
	w.write("{")
	w.field("name", w.quote(v.Name))
	w.optional("type", v.Type)
	if v.Initial != nil {
		w.field("initial", w.argument(v.Name, v.Initial, isOpen(v.Type)))
	}
	if v.Keep {
		w.field("keep", "true")
	}
	if v.Required {
		w.field("required", "true")
	}
	w.write("}")
}

// node writes all of a node's own fields on one line, before any list of children.
func (w *writer) node(n *Node, place, siblings, level int) {
	w.enter(n, place, siblings)
	defer w.leave()
	f := forms[headOf(n.Kind)]
	switch w.nodes++; {
	case !w.goesOn():
	case len(w.steps) > grammar.MaxDepth:
		w.errorf("the tree is more than %d nodes deep", grammar.MaxDepth)
	case f == nil || Kind(f.Name) != n.Kind:
		w.errorf("there is no kind of node %.60q", n.Kind)
	case n.Tree != nil && n.Kind != KindSubtree:
		w.errorf("only a subtree node can call a tree")
	default:
		// Such a node reads better as "idle", or "when this, to there".
		childrenFirst := len(n.Children) == 0 || n.Kind == KindEdge && len(n.Children[0].Children) == 0 && n.Ports["on"] == nil
		if w.write("{"); childrenFirst {
			w.children(n, f, level)
		}
		w.names(n, f)
		w.ports(n, f)
		w.optional("id", n.ID)
		w.optional("note", n.Note)
		if !childrenFirst {
			w.children(n, f, level)
		}
		w.write("}")
	}
}

func (w *writer) names(n *Node, f *form) {
	switch {
	case !f.Named:
		w.optional("name", n.Name)
		return
	case n.Tree == nil:
		w.field(f.head, w.quote(n.Name))
		return
	}
	w.field(f.head, w.quote(n.Tree.Name))
	if other := n.Tree.Source.File; w.canReferTo(other) && !w.met[n.Tree] {
		w.field("file", w.reference(other))
	} else {
		w.hold(n.Tree)
	}
	if n.Name != n.Tree.Name {
		w.field("name", w.quote(n.Name))
	}
}

func (w *writer) canReferTo(other string) bool {
	return w.file != "" && other != w.file && isNative(other)
}

// reference returns the way to another file, as JSON.
func (w *writer) reference(other string) string {
	relative, err := filepath.Rel(path.Dir(w.file), other)
	if err != nil {
		w.errorf("the way to %.200q cannot be saved: %v", other, err)
	}
	return w.quote(filepath.ToSlash(relative))
}

func (w *writer) ports(n *Node, f *form) {
	rest := maps.Clone(n.Ports)
	take := func(port string) string {
		delete(rest, port)
		return w.argument(port, n.Ports[port], w.givesType(n, f, port))
	}
	for _, port := range f.Ports {
		argument, given := n.Ports[port.Name]
		switch isHead := port.Name == f.headPort; {
		case isHead && fitsHead(n, argument):
			w.field(f.head, take(port.Name))
		case isHead:
			w.field(f.head, "null")
		case given:
			w.field(port.Name, take(port.Name))
		}
	}
	if len(rest) == 0 {
		return
	}
	w.field("ports", "{")
	for _, port := range slices.Sorted(maps.Keys(rest)) {
		if w.goesOn() {
			w.separate(" ")
			w.write(w.quote(port), ": ", take(port))
		}
	}
	w.write("}")
}

// fitsHead is false for null, which in a head means omitted, and for the list of
// a node without children, which there is taken for misplaced ones.
func fitsHead(n *Node, argument any) bool {
	text, _ := formatArgument(argument, false)
	return text != "null" && (len(n.Children) > 0 || !strings.HasPrefix(text, "["))
}

// givesType reports whether a variable may take its type from the literal at a port.
func (w *writer) givesType(n *Node, f *form, port string) bool {
	if n.Kind == KindCompare || n.Kind == KindAssign {
		key, _ := n.Ports[f.headPort].(Key)
		return w.isUntyped(w.tree, string(key))
	}
	return n.Tree != nil && w.isUntyped(n.Tree, port)
}

// isOpen reports whether a variable of this type gets the type of its value from a literal.
func isOpen(typeName string) bool {
	return typeName == "" || typeName == "any" || typeName == "interface {}"
}

func (w *writer) isUntyped(tree *Tree, variable string) bool {
	if w.untyped[tree] == nil {
		w.untyped[tree] = map[string]bool{}
		for _, v := range tree.Variables {
			w.untyped[tree][v.Name] = isOpen(v.Type)
		}
	}
	return w.untyped[tree][variable]
}

func (w *writer) children(n *Node, f *form, level int) {
	list := func(name string, from, to int) {
		w.field(name, "[")
		for i := from; i < to && !w.stopped; i++ {
			w.item(level + 1)
			w.node(&n.Children[i], i, len(n.Children), level+1)
		}
		w.end(level, "]")
	}
	edges := len(n.Children)
	for n.Kind == KindState && edges > 0 && n.Children[edges-1].Kind == KindEdge {
		edges--
	}
	if edges == 1 && (f.MaxChildren == 1 || n.Kind == KindState) {
		w.field(f.children, "")
		w.node(&n.Children[0], 0, len(n.Children), level)
	} else if edges > 0 || f.children == f.head {
		list(f.children, 0, edges)
	}
	if edges < len(n.Children) {
		list("edges", edges, len(n.Children))
	}
}
