package blueprint

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// reader turns the JSON of one file into trees.
type reader struct {
	*loader
	jsonfile.Checker
	file string
}

// read enters a file in l.files. For one that could not be parsed, top is nil.
func (l *loader) read(name string, top *jsonfile.Value) *file {
	f := &file{}
	l.files[name], l.tree = f, nil
	r := reader{loader: l, file: name}
	r.Report = func(line int, message string) { l.report(Source{name, line}, message) }
	switch {
	case top == nil:
	case !r.Expect(top, top.IsObject(), `an object with "version", "name" and "root"`) || !r.Version(top, formatVersion):
	case holdsConstants(top):
		f.constants = r.readConstantsFile(top)
	default:
		f.trees = map[string]*Tree{}
		f.main = r.readTree(top, "version", "subtrees", "$schema")
		f.main.Schema = r.Text(top.Field("$schema"))
		for _, v := range r.List(top.Field("subtrees")) {
			subtree := r.readTree(&v)
			if !l.verbatim {
				subtree.Constants = slices.Concat(f.main.Constants, subtree.Constants)
			}
			f.main.Subtrees = append(f.main.Subtrees, subtree)
		}
	}
	return f
}

func (r reader) readTree(v *jsonfile.Value, otherFields ...string) *Tree {
	tree := &Tree{Source: Source{r.file, v.Line}}
	r.tree = tree
	if r.isFull() || !r.Expect(v, v.IsObject(), "a tree") {
		return tree
	}
	tree.Name = r.Text(r.Need(v, "name"))
	r.Only(v, append([]string{"name", "note", "constants", "variables", "root"}, otherFields...)...)
	if other := r.files[r.file].trees[tree.Name]; other != nil {
		r.Errorf(v, "there are two trees named %.60q; the first is on line %d", tree.Name, other.Source.Line)
	}
	r.files[r.file].trees[tree.Name] = tree
	tree.Note = r.Text(v.Field("note"))
	tree.Constants = r.readConstantsList(v.Field("constants"))
	for _, variable := range r.List(v.Field("variables")) {
		if !r.isFull() && r.Only(&variable, "name", "type", "initial", "keep", "required") {
			tree.Variables = append(tree.Variables, Variable{
				Name:     r.Text(r.Need(&variable, "name")),
				Type:     r.Text(variable.Field("type")),
				Initial:  r.argument(variable.Field("initial")),
				Keep:     r.Flag(variable.Field("keep")),
				Required: r.Flag(variable.Field("required")),
				Source:   Source{r.file, variable.Line},
			})
		}
	}
	if root := r.Need(v, "root"); root != nil && root.Token == nil {
		tree.Root.Source = Source{r.file, root.Line}
	} else if root != nil {
		r.readNode(root, &tree.Root, 0, 1)
	}
	return tree
}

func (r reader) readNode(v *jsonfile.Value, n *Node, place, siblings int) {
	r.enter(n, place, siblings)
	defer r.leave()
	f := r.formOf(v)
	if f == nil {
		return
	}
	n.Kind, n.Source = Kind(f.Name), Source{r.file, v.Line}
	head := v.Field(f.head)
	if f.Named {
		n.Name = r.Text(head)
	}
	if Kind(f.Name) == KindSubtree {
		r.calls = append(r.calls, pendingCall{node: n, caller: r.tree, callee: n.Name, file: r.Text(v.Field("file"))})
	}
	if label := v.Field("name"); label != nil && slices.Contains(f.fields, "name") {
		n.Name = r.Text(label)
	}
	n.ID, n.Note = r.Text(v.Field("id")), r.Text(v.Field("note"))
	if f.Open {
		r.refuseLoosePorts(v, f)
	} else {
		r.Only(v, f.fields...)
	}
	r.readPorts(v, f, n)

	children := slices.Concat(r.nodesIn(v.Field(f.children)), r.nodesIn(v.Field("edges")))
	if r.countChildren(v, len(children)) {
		n.Children = make([]Node, len(children))
		for i := range children {
			r.readNode(&children[i], &n.Children[i], i, len(children))
		}
	}
}

// countChildren reports whether the current node has children, and they are within the limits.
func (r reader) countChildren(v *jsonfile.Value, children int) bool {
	wasFull := r.nodes > r.most.nodes
	if r.nodes += children; len(r.steps) == 1 {
		r.nodes++ // a root is nobody's child
	}
	switch {
	case wasFull:
	case r.nodes > r.most.nodes:
		r.Errorf(v, "there are more than %d nodes", r.most.nodes)
	case children > 0 && len(r.steps) == grammar.MaxDepth:
		r.Errorf(v, "the tree is more than %d nodes deep", grammar.MaxDepth)
	default:
		return children > 0
	}
	return false
}

// formOf finds the field that says what kind of node v is.
func (r reader) formOf(v *jsonfile.Value) (found *form) {
	const example = `such as {"sequence": [...]} or {"task": "GoTo"}`
	if r.isFull() || !r.Expect(v, v.IsObject(), "a node, "+example) {
		return nil
	}
	edge := forms[headOf(KindEdge)]
	if v.Field(edge.head) != nil {
		return edge
	}
	for _, field := range v.Items {
		if f := forms[field.Name]; f != nil && found != nil {
			r.Errorf(&field, "a node has one kind, but this has both %q and %q", found.head, f.head)
			return nil
		} else if f != nil {
			found = f
		}
	}
	switch {
	case found != nil:
		return found
	case v.Field("on") != nil || v.Field(edge.children) != nil:
		return edge
	}
	for _, field := range v.Items[:min(len(v.Items), 10)] {
		if slices.Contains([]string{"id", "note", "name", "do", "ports", "file"}, field.Name) {
			continue
		}
		if hint := suggest.Key(field.Name, forms); hint != "" {
			r.Errorf(&field, "there is no kind of node %.60q%s", field.Name, hint)
			return nil
		}
	}
	r.Errorf(v, "no field names a kind of node, %s", example)
	return nil
}

// refuseLoosePorts checks the fields of a node whose ports only a catalogue knows.
// An unknown field that is no misspelling is most likely one of those.
func (r reader) refuseLoosePorts(v *jsonfile.Value, f *form) {
	for _, field := range v.Items {
		if slices.Contains(f.fields, field.Name) || r.isFull() {
			continue
		}
		hint := suggest.Hint(field.Name, f.fields)
		if hint == "" {
			hint = fmt.Sprintf(`; a port is written "ports": {%.60q: ...}`, field.Name)
		}
		r.Errorf(&field, "unknown field %.60q%s", field.Name, hint)
	}
}

func (r reader) readPorts(v *jsonfile.Value, f *form, n *Node) {
	set := func(port string, given *jsonfile.Value) {
		if _, twice := n.Ports[port]; twice {
			r.Errorf(given, "port %.60q is given twice", port)
		}
		if n.Ports == nil {
			n.Ports = map[string]any{}
		}
		n.Ports[port] = r.argument(given)
	}
	if head := v.Field(f.head); f.headPort != "" && head != nil && head.Token != nil {
		if head.IsList() && v.Field(f.children) == nil {
			r.Errorf(head, `%q holds the port %s; children go in %q`, f.head, f.headPort, f.children)
		}
		set(f.headPort, head)
	}
	for _, port := range f.flat {
		if given := v.Field(port); given != nil {
			set(port, given)
		}
	}
	for _, given := range r.Fields(v.Field("ports")) {
		set(given.Name, &given)
	}
}

func (r reader) argument(v *jsonfile.Value) any {
	if r.verbatim && v != nil {
		return json.RawMessage(v.String())
	}
	return readArgument(r.Checker, v)
}

// nodesIn returns the nodes of a field that holds one, or a list of them.
func (r reader) nodesIn(v *jsonfile.Value) []jsonfile.Value {
	switch {
	case v == nil || !r.Expect(v, v.IsList() || v.IsObject(), "a node or a list of nodes, which may be empty"):
		return nil
	case v.IsList():
		return v.Items
	}
	return []jsonfile.Value{*v}
}
