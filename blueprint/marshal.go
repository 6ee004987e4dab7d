package blueprint

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// Marshal returns a tree as a file that [Load] reads, laid out for small diffs.
// The error, if any, is a [Problems] that names what cannot be saved.
//
// The file holds the tree, its [Tree.Subtrees] and all that they call. But if
// the tree came from a file, a call into another .json file stays a reference.
func Marshal(tree *Tree) ([]byte, error) {
	if tree == nil {
		return nil, Problems{{Message: "there is no tree"}}
	}
	w := &writer{file: tree.Source.File, met: map[*Tree]bool{}, untyped: map[*Tree]map[string]bool{}}
	if w.refuseCycles(tree); w.problems != nil {
		return nil, w.problems
	}
	w.hold(tree)
	for _, subtree := range tree.Subtrees {
		w.hold(subtree)
	}
	var fields, subtrees []string
	if tree.Schema != "" {
		fields = append(fields, `"$schema": `+w.quote(tree.Schema))
	}
	fields = append(fields, fmt.Sprintf(`"version": %d`, formatVersion))
	fields = append(fields, w.treeFields(tree, 1)...)

	// Go code that builds one subtree twice makes two equal trees of one name.
	written := map[string]string{tree.Name: ""}
	for i := 1; i < len(w.held); i++ {
		subtree := w.held[i]
		text := block("{", w.treeFields(subtree, 3), "}", 2)
		if other, taken := written[subtree.Name]; !taken {
			written[subtree.Name], subtrees = text, append(subtrees, text)
		} else if other != text {
			w.errorf("two different trees have this name, so one file cannot hold both")
		}
	}
	if subtrees != nil {
		fields = append(fields, block(`"subtrees": [`, subtrees, "]", 1))
	}
	data := []byte(block("{", fields, "}", 0) + "\n")
	if _, err := jsonfile.Parse(data); err != nil && w.problems == nil {
		w.report(Source{File: w.file}, "it would not load again: "+err.Message)
	}
	if w.problems != nil {
		return nil, w.problems
	}
	return data, nil
}

type writer struct {
	trail
	file string
	// held are the trees that go into the file.
	held  []*Tree
	met   map[*Tree]bool
	nodes int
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

// block puts each item on a line of its own, one level deeper than its brackets.
func block(open string, items []string, end string, level int) string {
	if len(items) == 0 {
		return open + end
	}
	margin := "\n" + strings.Repeat("  ", level)
	return open + margin + "  " + strings.Join(items, ","+margin+"  ") + margin + end
}

func (w *writer) quote(text string) string {
	v, err := exactJSON(text)
	if err != nil {
		w.errorf("%.60q cannot be saved: it is not UTF-8 text", text)
		return `""`
	}
	return v.String()
}

// optional returns a field for text that is not empty.
func (w *writer) optional(name, text string) []string {
	if text == "" {
		return nil
	}
	return []string{`"` + name + `": ` + w.quote(text)}
}

func (w *writer) argument(name string, argument any, keepType bool) string {
	text, err := formatArgument(argument, keepType)
	if err != nil {
		w.errorf("the value of %q cannot be saved: %v", name, err)
	}
	return text
}

func (w *writer) treeFields(tree *Tree, level int) []string {
	w.tree = tree
	fields := append([]string{`"name": ` + w.quote(tree.Name)}, w.optional("note", tree.Note)...)
	var variables []string
	for _, v := range tree.Variables {
		parts := append([]string{`"name": ` + w.quote(v.Name)}, w.optional("type", v.Type)...)
		if v.Initial != nil {
			parts = append(parts, `"initial": `+w.argument(v.Name, v.Initial, isOpen(v.Type)))
		}
		if v.Keep {
			parts = append(parts, `"keep": true`)
		}
		variables = append(variables, object(parts))
	}
	if variables != nil {
		fields = append(fields, block(`"variables": [`, variables, "]", level))
	}
	return append(fields, `"root": `+w.node(&tree.Root, 0, 1, level))
}

func object(fields []string) string { return "{" + strings.Join(fields, ", ") + "}" }

// node writes all of a node's own fields on one line, before any list of children.
func (w *writer) node(n *Node, place, siblings, level int) string {
	w.enter(n, place, siblings)
	defer w.leave()
	f := forms[headOf(n.Kind)]
	switch w.nodes++; {
	case w.nodes == grammar.MaxNodes+1:
		w.errorf("there are more than %d nodes", grammar.MaxNodes)
	case w.nodes > grammar.MaxNodes:
	case len(w.steps) > grammar.MaxDepth:
		w.errorf("the tree is more than %d nodes deep", grammar.MaxDepth)
	case f == nil || Kind(f.Name) != n.Kind:
		w.errorf("there is no kind of node %q", n.Kind)
	case n.Tree != nil && n.Kind != KindSubtree:
		w.errorf("only a subtree node can call a tree")
	default:
		own := slices.Concat(w.names(n, f), w.ports(n, f), w.optional("id", n.ID), w.optional("note", n.Note))
		children := w.children(n, f, level)
		if len(n.Children) == 0 || n.Kind == KindEdge && len(n.Children[0].Children) == 0 && n.Ports["on"] == nil {
			return object(append(children, own...)) // reads as "idle", or "when this, to there"
		}
		return object(append(own, children...))
	}
	return ""
}

func (w *writer) names(n *Node, f *form) []string {
	switch {
	case !f.Named:
		return w.optional("name", n.Name)
	case n.Tree == nil:
		return []string{`"` + f.head + `": ` + w.quote(n.Name)}
	}
	fields := []string{`"` + f.head + `": ` + w.quote(n.Tree.Name)}
	if other := n.Tree.Source.File; w.file != "" && other != w.file && isNative(other) && !w.met[n.Tree] {
		relative, err := filepath.Rel(path.Dir(w.file), other)
		if err != nil {
			w.errorf("the call cannot be saved: %v", err)
		}
		fields = append(fields, `"file": `+w.quote(filepath.ToSlash(relative)))
	} else {
		w.hold(n.Tree)
	}
	if n.Name != n.Tree.Name {
		fields = append(fields, `"name": `+w.quote(n.Name))
	}
	return fields
}

func (w *writer) ports(n *Node, f *form) (fields []string) {
	rest := maps.Clone(n.Ports)
	take := func(port string) string {
		delete(rest, port)
		return w.argument(port, n.Ports[port], w.givesType(n, f, port))
	}
	for _, port := range f.Ports {
		argument, given := n.Ports[port.Name]
		switch isHead := port.Name == f.headPort; {
		case isHead && fitsHead(argument):
			fields = append(fields, `"`+f.head+`": `+take(port.Name))
		case isHead:
			fields = append(fields, `"`+f.head+`": null`)
		case given:
			fields = append(fields, `"`+port.Name+`": `+take(port.Name))
		}
	}
	var others []string
	for _, port := range slices.Sorted(maps.Keys(rest)) {
		others = append(others, w.quote(port)+": "+take(port))
	}
	if others != nil {
		fields = append(fields, `"ports": `+object(others))
	}
	return fields
}

// fitsHead is false for null, which in a head means omitted, and for a list,
// which there is taken for misplaced children.
func fitsHead(argument any) bool {
	text, _ := formatArgument(argument, false)
	return text != "null" && !strings.HasPrefix(text, "[")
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

func (w *writer) children(n *Node, f *form, level int) (fields []string) {
	list := func(name string, from, to int) string {
		var items []string
		for i := from; i < to; i++ {
			items = append(items, w.node(&n.Children[i], i, len(n.Children), level+1))
		}
		return block(`"`+name+`": [`, items, "]", level)
	}
	edges := len(n.Children)
	for n.Kind == KindState && edges > 0 && n.Children[edges-1].Kind == KindEdge {
		edges--
	}
	if edges == 1 && (f.MaxChildren == 1 || n.Kind == KindState) {
		fields = append(fields, `"`+f.children+`": `+w.node(&n.Children[0], 0, len(n.Children), level))
	} else if edges > 0 || f.children == f.head {
		fields = append(fields, list(f.children, 0, edges))
	}
	if edges < len(n.Children) {
		fields = append(fields, list("edges", edges, len(n.Children)))
	}
	return fields
}
