package behavior3

import (
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// definition is a tree as the file has it, and the blueprint made of it.
type definition struct {
	id, title, root string
	properties      map[string]any
	nodes           map[string]*spec

	tree     *blueprint.Tree
	built    bool
	declared map[string]bool
	// rounds is that of its root; see [spec].
	rounds int
}

// spec is a node as the file has it.
type spec struct {
	Name, Category, Title, Description string
	Properties, Parameters             map[string]any
	Child                              string
	Children                           []string

	source blueprint.Source
	used   bool
	// rounds is the most that loops at or below it run within one frame, or 0 if there are none.
	rounds int
}

// reader takes a file's JSON apart. Null stands for an omitted value throughout,
// and fields that it does not name are the editor's own, such as where it draws things.
type reader struct {
	*loader
	check jsonfile.Checker
}

// level is how far an object lies within a file. One that is further in cannot hold those before it.
type level int

const (
	fileLevel level = iota
	projectLevel
	treeLevel
)

func (l *loader) parse(data []byte) {
	r := reader{loader: l}
	r.check.Report = func(line int, message string) { l.Errorf(l.at(line), "%s", message) }
	if top, err := jsonfile.ParseLenient(data); err != nil {
		r.check.Report(err.Line, err.Message)
	} else {
		r.document(top, fileLevel)
	}
}

func (l *loader) at(line int) blueprint.Source {
	return blueprint.Source{File: l.file.File, Line: line}
}

// given returns nil for null.
func given(v *jsonfile.Value) *jsonfile.Value {
	if v.Token == nil {
		return nil
	}
	return v
}

// document reads a tree, a project, or the wrapping of a .b3 file.
func (r reader) document(v *jsonfile.Value, within level) {
	d := &definition{tree: &blueprint.Tree{Source: r.at(v.Line)}, declared: map[string]bool{}}
	for _, field := range r.check.Fields(given(v)) {
		switch name := field.Name; {
		case field.Token == nil && name != "nodes":
		case name == "data" && within < projectLevel:
			r.document(&field, projectLevel)
		case name == "trees" && within < treeLevel:
			r.each(r.check.List(&field), func(tree *jsonfile.Value) { r.document(tree, treeLevel) })
		case name == "selectedTree":
			r.selected = r.check.Text(&field)
		case name == "custom_nodes":
			r.each(r.check.List(&field), func(node *jsonfile.Value) {
				n := r.spec(node)
				r.custom[n.Name] = n.Category
			})
		case name == "id":
			d.id = r.check.Text(&field)
		case name == "title":
			d.title = r.check.Text(&field)
		case name == "description":
			d.tree.Note = r.check.Text(&field)
		case name == "properties":
			r.properties(&field, &d.properties)
		case name == "root" && field.IsObject():
			r.Stopf(r.at(field.Line), `"root" is an object, not an id: nested nodes are the format of another editor, which cannot be read`)
		case name == "root":
			d.root = r.check.Text(&field)
		case name == "nodes":
			r.nodes(given(&field), d)
		}
	}
	if d.nodes != nil || d.root != "" {
		r.trees = append(r.trees, d)
	}
}

// each reads trees or nodes for as long as they are within the limit.
func (r reader) each(items []jsonfile.Value, read func(*jsonfile.Value)) {
	for i := 0; i < len(items) && !r.Stopped(); i++ {
		if r.items++; r.items > importer.MaxItems {
			r.Stopf(r.at(items[i].Line), "the input has more than %d nodes and trees", importer.MaxItems)
		}
		read(&items[i])
	}
}

func (r reader) nodes(v *jsonfile.Value, d *definition) {
	if d.nodes == nil {
		d.nodes = map[string]*spec{}
	}
	r.each(r.check.Fields(v), func(node *jsonfile.Value) {
		id, n := node.Name, r.spec(node)
		if other := d.nodes[id]; other != nil {
			r.Errorf(n.source, "the id %.60q is already that of the node on line %d", id, other.source.Line)
		}
		if len(id) > importer.MaxName {
			r.Stopf(n.source, "the id %.20q... is longer than %d bytes", id, importer.MaxName)
		}
		d.nodes[id] = n
	})
}

func (r reader) spec(v *jsonfile.Value) *spec {
	n := &spec{source: r.at(v.Line)}
	for _, field := range r.check.Fields(given(v)) {
		if field.Token == nil {
			continue
		}
		switch strings.ToLower(field.Name) {
		case "name":
			n.Name = r.check.Text(&field)
		case "category":
			n.Category = r.check.Text(&field)
		case "title":
			n.Title = r.check.Text(&field)
		case "description":
			n.Description = r.check.Text(&field)
		case "properties":
			r.properties(&field, &n.Properties)
		case "parameters":
			r.properties(&field, &n.Parameters)
		case "child":
			n.Child = r.check.Text(&field)
		case "children":
			n.Children = nil
			for _, child := range r.check.List(&field) {
				n.Children = append(n.Children, r.check.Text(given(&child)))
			}
		}
	}
	return n
}

func (r reader) properties(v *jsonfile.Value, into *map[string]any) {
	for _, field := range r.check.Fields(v) {
		if *into == nil {
			*into = map[string]any{}
		}
		(*into)[field.Name] = field.Any()
	}
}
