package behavior3

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
)

// definition is a tree as the file has it, and the blueprint made of it.
type definition struct {
	id, title, root string
	properties      map[string]any
	nodes           map[string]*spec

	tree     *blueprint.Tree
	built    bool
	declared map[string]bool
}

// spec is a node as the file has it.
type spec struct {
	Name        string         `json:"name"`
	Category    string         `json:"category"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Properties  map[string]any `json:"properties"`
	Parameters  map[string]any `json:"parameters"`
	Child       string         `json:"child"`
	Children    []string       `json:"children"`

	source blueprint.Source
	used   bool
}

// parser walks the file's outer objects token by token, to learn the line of each node.
type parser struct {
	*loader
	decoder *json.Decoder
	data    []byte
	// counted is the offset up to which lines counts the line breaks.
	counted, lines int
	items          int
}

// level is how far an object lies within a file. One that is further in cannot hold those before it.
type level int

const (
	fileLevel level = iota
	projectLevel
	treeLevel
)

func (l *loader) parse(data []byte) {
	p := &parser{loader: l, decoder: json.NewDecoder(bytes.NewReader(data)), data: data}
	p.decoder.UseNumber()
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &ignored{})); bad {
		l.Errorf(p.at(max(0, syntax.Offset-1)), "bad JSON: %v", syntax)
		return
	}
	p.document("the file", fileLevel)
}

// document reads a tree, a project, or the wrapping of a .b3 file.
// Fields that are not named here are the editor's own, such as where it draws things.
func (p *parser) document(what string, within level) {
	d := &definition{tree: &blueprint.Tree{}, declared: map[string]bool{}}
	d.tree.Source = p.object(what, func(field string) {
		switch {
		case field == "data" && within < projectLevel:
			p.document(`"data"`, projectLevel)
		case field == "trees" && within < treeLevel:
			p.array(`"trees"`, func() { p.document("a tree", treeLevel) })
		case field == "selectedTree":
			p.decode(field, &p.selected)
		case field == "custom_nodes":
			p.array(`"custom_nodes"`, func() {
				n := p.spec()
				p.custom[n.Name] = n.Category
			})
		case field == "id":
			p.decode(field, &d.id)
		case field == "title":
			p.decode(field, &d.title)
		case field == "description":
			p.decode(field, &d.tree.Note)
		case field == "properties":
			p.decode(field, &d.properties)
		case field == "root":
			p.root(d)
		case field == "nodes":
			p.nodes(d)
		default:
			p.decode(field, &ignored{})
		}
	})
	if d.nodes != nil || d.root != "" {
		p.trees = append(p.trees, d)
	}
}

func (p *parser) root(d *definition) {
	if bytes.HasPrefix(bytes.TrimLeft(p.data[p.decoder.InputOffset():], ": \t\r\n"), []byte("{")) {
		p.Stopf(p.here(), `"root" is an object, not an id: nested nodes are the format of another editor, which cannot be read`)
		return
	}
	p.decode("root", &d.root)
}

func (p *parser) nodes(d *definition) {
	if d.nodes == nil {
		d.nodes = map[string]*spec{}
	}
	p.object(`"nodes"`, func(id string) {
		n := p.spec()
		if other := d.nodes[id]; other != nil {
			p.Errorf(n.source, "the id %.60q is already that of the node on line %d", id, other.source.Line)
		}
		if len(id) > importer.MaxName {
			p.Stopf(n.source, "the id %.20q... is longer than %d bytes", id, importer.MaxName)
		}
		d.nodes[id] = n
	})
}

func (p *parser) spec() *spec {
	n := &spec{source: p.here()}
	p.decode("a node", n)
	return n
}

// object calls field with the decoder before each value, and returns where the object begins.
func (p *parser) object(what string, field func(name string)) blueprint.Source {
	return p.within('{', what+" must be an object", func() {
		name, _ := p.token().(string)
		field(name)
	})
}

func (p *parser) array(what string, element func()) { p.within('[', what+" must be a list", element) }

func (p *parser) within(open json.Delim, complaint string, each func()) blueprint.Source {
	first := p.token()
	start := p.here()
	if first == nil {
		return start
	}
	if first != open {
		p.Stopf(start, "%s", complaint)
	}
	for !p.Stopped() && p.decoder.More() {
		if p.items++; p.items > importer.MaxItems {
			p.Stopf(p.here(), "the input has more than %d nodes and other entries", importer.MaxItems)
		}
		each()
	}
	p.token()
	return start
}

func (p *parser) token() json.Token {
	token, err := p.decoder.Token()
	if err != nil {
		p.Stopf(p.here(), "bad JSON: %v", err)
	}
	return token
}

var shapes = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Slice: "a list", reflect.Map: "an object", reflect.Struct: "an object",
}

func (p *parser) decode(what string, into any) {
	at := p.here()
	err := p.decoder.Decode(into)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		p.Errorf(at, "%s: expected %s, but found a JSON %s", cmp.Or(misfit.Field, what), shapes[misfit.Type.Kind()], misfit.Value)
	} else if err != nil {
		p.Stopf(at, "bad JSON: %v", err)
	}
}

func (p *parser) here() blueprint.Source { return p.at(p.decoder.InputOffset()) }

// at returns the place of an offset, which is never before the last one asked for.
func (p *parser) at(offset int64) blueprint.Source {
	p.lines += bytes.Count(p.data[p.counted:offset], []byte("\n"))
	p.counted = int(offset)
	return blueprint.Source{File: p.file.File, Line: p.lines + 1}
}

// ignored takes any JSON value and keeps nothing.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }
