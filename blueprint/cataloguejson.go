package blueprint

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/literaljson"
	"github.com/archebt/arche-bt/internal/base/shape"
)

type catalogueJSON struct {
	Version    int                   `json:"version"`
	Leaves     []leafJSON            `json:"leaves,omitempty"`
	Events     []portedJSON          `json:"events,omitempty"`
	Components []componentJSON       `json:"components,omitempty"`
	Resources  []componentJSON       `json:"resources,omitempty"`
	Functions  []functionJSON        `json:"functions,omitempty"`
	Constants  []constantJSON        `json:"constants,omitempty"`
	Trees      []portedJSON          `json:"trees,omitempty"`
	Types      map[string]shape.Type `json:"types,omitempty"`
}

type leafJSON struct {
	Name        string     `json:"name"`
	Kind        Kind       `json:"kind"`
	Description string     `json:"description,omitempty"`
	Ports       []portJSON `json:"ports,omitempty"`
	Outcomes    []Outcome  `json:"outcomes,omitempty"`
	Failures    []Outcome  `json:"failures,omitempty"`
	AgentOnly   bool       `json:"agentOnly,omitempty"`
}

type portedJSON struct {
	Name  string     `json:"name"`
	Ports []portJSON `json:"ports,omitempty"`
}

type functionJSON struct {
	Name       string   `json:"name"`
	Parameters []string `json:"parameters"`
	Result     string   `json:"result"`
}

type constantJSON struct {
	Name  string          `json:"name"`
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

type portJSON struct {
	Name        string          `json:"name"`
	Type        string          `json:"type"`
	Description string          `json:"description,omitempty"`
	Input       bool            `json:"input,omitempty"`
	Output      bool            `json:"output,omitempty"`
	Required    bool            `json:"required,omitempty"`
	Fixed       bool            `json:"fixed,omitempty"`
	Choices     []string        `json:"choices,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
}

type componentJSON struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// MarshalJSON describes the catalogue for tools that do not link the game,
// with each Go type given by its name and shape.
func (c Catalogue) MarshalJSON() ([]byte, error) {
	file := catalogueJSON{Version: formatVersion}
	var types shape.Table
	for _, name := range slices.Sorted(maps.Keys(c.Types)) {
		types.AddVariable(name, c.Types[name])
	}
	for _, leaf := range c.Leaves {
		file.Leaves = append(file.Leaves, leafJSON{
			Name: leaf.Name, Kind: leaf.Kind, Description: leaf.Description, Ports: formatPorts(leaf.Ports, &types),
			Outcomes: leaf.Outcomes, Failures: leaf.Failures, AgentOnly: leaf.AgentOnly,
		})
	}
	for _, event := range c.Events {
		file.Events = append(file.Events, portedJSON{event.Name, formatPorts(event.Ports, &types)})
	}
	for _, component := range c.Components {
		file.Components = append(file.Components, componentJSON{component.Name, types.Add(component.Type)})
	}
	for _, resource := range c.Resources {
		file.Resources = append(file.Resources, componentJSON{resource.Name, types.Add(resource.Type)})
	}
	for _, f := range c.Functions {
		function := functionJSON{Name: f.Name, Result: types.Add(f.Result)}
		for _, t := range f.Parameters {
			function.Parameters = append(function.Parameters, types.Add(t))
		}
		file.Functions = append(file.Functions, function)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Constants)) {
		file.Constants = append(file.Constants, constantJSON{name, types.Add(reflect.TypeOf(c.Constants[name])), formatDefault(c.Constants[name])})
	}
	for _, tree := range c.Trees {
		file.Trees = append(file.Trees, portedJSON{tree.Name, formatPorts(tree.Ports, &types)})
	}
	file.Types = types.Types
	return jsonfile.Encode(file)
}

func formatPorts(ports []Port, types *shape.Table) (list []portJSON) {
	for _, p := range ports {
		list = append(list, portJSON{
			Name: p.Name, Type: types.Add(p.Type), Description: p.Description, Input: p.Input, Output: p.Output,
			Required: p.Required, Fixed: p.Fixed, Choices: p.Choices, Default: formatDefault(p.Default),
		})
	}
	return list
}

func formatDefault(v any) json.RawMessage {
	if v == nil {
		return nil
	}
	text, err := formatArgument(v, false)
	if err != nil { // a default is only shown, so infinity need not spoil the catalogue
		text, _ = formatArgument(Text(fmt.Sprint(v)), false)
	}
	return json.RawMessage(text)
}

// UnmarshalJSON reads what [Catalogue.MarshalJSON] wrote. The error is a [Problems].
//
// The types that it gives are stand-ins, good for checking trees but not for running
// them. A named number or string becomes a plain one, and a type that parses its own
// literals takes any literal.
func (c *Catalogue) UnmarshalJSON(data []byte) error {
	var r catalogueReader
	r.Report = func(line int, message string) { r.report(Source{Line: line}, message) }
	top, err := jsonfile.Parse(data)
	if err != nil {
		r.Report(err.Line, err.Message)
	} else if r.Only(top, "version", "leaves", "events", "components", "resources", "functions", "constants", "trees", "types") && r.Version(top, formatVersion) {
		r.read(top)
	}
	if r.problems != nil {
		return r.problems
	}
	*c = r.Catalogue
	return nil
}

type catalogueReader struct {
	Catalogue
	trail
	jsonfile.Checker
	builder shape.Builder
}

func (r *catalogueReader) read(top *jsonfile.Value) {
	r.Types, r.builder.Types = map[string]reflect.Type{}, map[string]shape.Type{}
	types := r.Fields(top.Field("types"))
	for _, v := range types {
		r.builder.Types[v.Name] = r.readShape(&v)
	}
	for _, v := range types {
		if t := r.build(&v, v.Name); r.builder.Types[v.Name].Variable {
			r.Types[v.Name] = t
		}
	}
	names := map[string]bool{}
	for _, v := range r.List(top.Field("leaves")) {
		if r.Only(&v, "name", "kind", "description", "ports", "outcomes", "failures", "agentOnly", "fault") && r.Text(v.Field("fault")) == "" { // a leaf with a fault is of use to no tree
			leaf := r.readLeaf(&v)
			if names[leaf.Name] {
				r.Errorf(&v, "there are two leaves named %q", leaf.Name)
			}
			names[leaf.Name], r.Leaves = true, append(r.Leaves, leaf)
		}
	}
	for _, v := range r.List(top.Field("events")) {
		if r.Only(&v, "name", "ports") {
			r.Events = append(r.Events, EventInfo{r.Text(r.Need(&v, "name")), r.readPorts(&v)})
		}
	}
	for _, v := range r.List(top.Field("trees")) {
		if r.Only(&v, "name", "ports") {
			r.Trees = append(r.Trees, TreeInfo{r.Text(r.Need(&v, "name")), r.readPorts(&v)})
		}
	}
	r.Components, r.Resources = r.readNamedTypes(top.Field("components")), r.readNamedTypes(top.Field("resources"))
	r.readFunctions(top.Field("functions"))
	r.readConstants(top.Field("constants"))
}

func (r *catalogueReader) readNamedTypes(list *jsonfile.Value) (infos []ComponentInfo) {
	for _, v := range r.List(list) {
		if r.Only(&v, "name", "type") {
			infos = append(infos, ComponentInfo{r.Text(r.Need(&v, "name")), r.build(&v, r.Text(r.Need(&v, "type")))})
		}
	}
	return infos
}

func (r *catalogueReader) readFunctions(list *jsonfile.Value) {
	for _, v := range r.List(list) {
		if r.Only(&v, "name", "parameters", "result") {
			f := FunctionInfo{Name: r.Text(r.Need(&v, "name")), Result: r.build(&v, r.Text(r.Need(&v, "result")))}
			for _, parameter := range r.List(v.Field("parameters")) {
				f.Parameters = append(f.Parameters, r.build(&v, r.Text(&parameter)))
			}
			r.Functions = append(r.Functions, f)
		}
	}
}

// readConstants gives each the stand-in of its type. A value that only the game's own type could read stays zero.
func (r *catalogueReader) readConstants(list *jsonfile.Value) {
	for _, v := range r.List(list) {
		if !r.Only(&v, "name", "type", "value") {
			continue
		}
		name, t, given := r.Text(r.Need(&v, "name")), r.build(&v, r.Text(r.Need(&v, "type"))), r.Need(&v, "value")
		if r.Constants == nil {
			r.Constants = map[string]any{}
		}
		if t != nil && given != nil {
			constant := reflect.New(t).Elem()
			_ = literaljson.Decode(given, constant)
			r.Constants[name] = constant.Interface()
		}
	}
}

// build stops at the first problem, which every user of a bad type would repeat.
func (r *catalogueReader) build(at *jsonfile.Value, name string) reflect.Type {
	if r.problems != nil {
		return nil
	}
	t, err := r.builder.Build(name)
	if err != nil && at.Name != "" {
		r.Errorf(at, "type %.60q: %v", name, err)
	} else if err != nil {
		r.Errorf(at, "%v", err)
	}
	return t
}

func (r *catalogueReader) readShape(v *jsonfile.Value) (t shape.Type) {
	if !r.Only(v, "shape", "custom", "key", "elem", "len", "fields", "variable") {
		return t
	}
	t.Shape, t.Key, t.Elem = r.Text(r.Need(v, "shape")), r.Text(v.Field("key")), r.Text(v.Field("elem"))
	t.Custom, t.Variable = r.Flag(v.Field("custom")), r.Flag(v.Field("variable"))
	t.Len = r.Count(v.Field("len"), 0)
	for _, f := range r.List(v.Field("fields")) {
		if r.Only(&f, "name", "type", "json", "embedded") {
			t.Fields = append(t.Fields, shape.Field{
				Name: r.Text(r.Need(&f, "name")), Type: r.Text(r.Need(&f, "type")),
				JSON: r.Text(f.Field("json")), Embedded: r.Flag(f.Field("embedded")),
			})
		}
	}
	return t
}

func (r *catalogueReader) readLeaf(v *jsonfile.Value) LeafInfo {
	leaf := LeafInfo{
		Name: r.Text(r.Need(v, "name")), Description: r.Text(v.Field("description")),
		AgentOnly: r.Flag(v.Field("agentOnly")),
	}
	if kind := r.Need(v, "kind"); kind != nil {
		text, _ := kind.Token.(string)
		info, _ := grammar.Of(Kind(text))
		r.Expect(kind, info.Registered && Kind(text) != KindLeaf, "task, condition, action, score, scope or control")
		leaf.Kind = Kind(text)
	}
	for _, outcome := range r.List(v.Field("outcomes")) {
		leaf.Outcomes = append(leaf.Outcomes, Outcome(r.Text(&outcome)))
	}
	for _, outcome := range r.List(v.Field("failures")) {
		leaf.Failures = append(leaf.Failures, Outcome(r.Text(&outcome)))
	}
	leaf.Ports = r.readPorts(v)
	return leaf
}

func (r *catalogueReader) readPorts(v *jsonfile.Value) (ports []Port) {
	for _, p := range r.List(v.Field("ports")) {
		if r.Only(&p, "name", "type", "description", "input", "output", "required", "fixed", "choices", "default") {
			ports = append(ports, r.readPort(&p))
		}
	}
	return ports
}

func (r *catalogueReader) readPort(v *jsonfile.Value) Port {
	port := Port{
		Name: r.Text(r.Need(v, "name")), Type: r.build(v, r.Text(r.Need(v, "type"))), Description: r.Text(v.Field("description")),
		Input: r.Flag(v.Field("input")), Output: r.Flag(v.Field("output")),
		Required: r.Flag(v.Field("required")), Fixed: r.Flag(v.Field("fixed")),
		Default: readArgument(r.Checker, v.Field("default")),
	}
	for _, choice := range r.List(v.Field("choices")) {
		port.Choices = append(port.Choices, r.Text(&choice))
	}
	return port
}
