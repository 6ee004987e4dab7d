package program

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/shape"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/program/syntax"
)

// errReported is for a key that leads through a bad argument, which has its own error.
var errReported = errors.New("reported")

// resolve finds what a key names in a scope. One with an index is an expression.
func (c *compiler) resolve(s *scope, key blueprint.Key) (*Operand, error) {
	if s.variables[string(key)] != nil {
		k, err := c.resolveName(s, string(key))
		return spelt(k, string(key)), err
	}
	parts := strings.Split(string(key), ".")
	hasIndex := func(part string) bool { // the brackets may also belong to the name, as those of a generic type do
		return strings.Contains(part, "[") && s.variables[part] == nil && c.components[part] == nil && c.resources[part] == nil
	}
	if slices.ContainsFunc(parts, hasIndex) {
		return c.expression(s, string(key))
	}
	if len(parts) > syntax.MaxDepth {
		return nil, fmt.Errorf("a key may be at most %d deep", syntax.MaxDepth)
	}
	k, err := c.resolveName(s, parts[0])
	for i := 1; i < len(parts) && err == nil; i++ {
		k, err = c.member(k, parts[i])
	}
	if err != nil && !errors.Is(err, errReported) && strings.ContainsAny(string(key), "+-*/%<>=!&|(") {
		if _, fault := syntax.Parse(string(key)); fault == nil {
			return nil, fmt.Errorf(`that is an expression; write {"$expr": %.80q}`, key)
		}
	}
	return spelt(k, string(key)), err
}

// resolveName looks among the tree's variables and constants, and then the game's components, resources and constants.
func (c *compiler) resolveName(s *scope, name string) (*Operand, error) {
	if outer, bound := s.aliases[name]; bound {
		k, err := c.resolve(c.scopes[s.call], outer)
		if err != nil {
			return nil, errReported
		}
		return k, nil
	}
	if v := s.variables[name]; v != nil {
		return typed(Operand{Source: InVariable, Variable: v}, v.Type), nil
	}
	if literal, isConstant := c.constant(s.tree, name); isConstant {
		return c.namedConstant(literal), nil
	}
	if c.catalogue == nil && name != "" {
		return &Operand{Source: Unknown}, nil
	}
	if k, err := c.entry(InComponent, name); k != nil || err != nil {
		return k, err
	}
	if k, err := c.entry(InResource, name); k != nil || err != nil {
		return k, err
	}
	if name == "self" && c.entityType() != nil {
		return computed(name, c.entityType()), nil
	}
	return nil, &unknownName{name, s, c}
}

func typed(o Operand, t reflect.Type) *Operand {
	if o.Type, o.Kind = t, reflect.Invalid; t != nil {
		o.Kind = t.Kind()
	}
	return &o
}

// entry returns nil if the catalogue has no component, or resource, of a name.
func (c *compiler) entry(source Source, name string) (*Operand, error) {
	found, what := c.components[name], "components"
	if source == InResource {
		found, what = c.resources[name], "resources"
	}
	if len(found) == 0 {
		return nil, nil
	}
	all := c.catalogue.Components
	if source == InResource {
		all = c.catalogue.Resources
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("two %s are called %q: %v and %v", what, name, all[found[0]].Type, all[found[1]].Type)
	}
	return typed(Operand{Source: source, Entry: found[0]}, all[found[0]].Type), nil
}

// unknownName puts off the search for a suggestion, since type inference never reads its errors.
type unknownName struct {
	name  string
	scope *scope
	*compiler
}

func (e *unknownName) Error() string {
	known := slices.Collect(maps.Keys(e.scope.variables))
	for _, names := range []iter.Seq[string]{maps.Keys(e.components), maps.Keys(e.resources), maps.Keys(e.gameConstants)} {
		known = slices.AppendSeq(known, names)
	}
	for _, set := range e.scope.tree.Constants {
		if set != nil {
			known = slices.AppendSeq(known, maps.Keys(set.Values))
		}
	}
	return fmt.Sprintf("%q is neither a variable nor a registered component, resource or constant%s", e.name, suggest.Hint(e.name, known))
}

// member returns a field of a struct, or a component of an entity.
func (c *compiler) member(of *Operand, name string) (*Operand, error) {
	switch object, isObject := of.untyped.(map[string]any); {
	case isObject && object[name] == nil:
		return nil, fmt.Errorf("the constant has no field %q%s", name, suggest.Key(name, object))
	case isObject:
		return c.namedConstant(object[name]), nil
	case of.rows() != nil && of.Kind == reflect.Map:
		return c.column(of, name)
	case of.Type == nil || of.Type == reflect.TypeFor[shape.Opaque](): // only the game knows its fields
		return &Operand{Source: Unknown}, nil
	case of.Type == c.entityType():
		k, err := c.entry(InEntity, name)
		if k == nil {
			return nil, cmp.Or(err, fmt.Errorf("an entity has no registered component %q%s", name, suggest.Key(name, c.components)))
		}
		k.Args = []*Operand{of}
		return k, nil
	case of.Kind == reflect.Pointer:
		return c.member(typed(Operand{Source: Behind, Args: []*Operand{of}, readOnly: of.readOnly}, of.Type.Elem()), name)
	case of.Type == anyType && of.Variable != nil:
		return nil, fmt.Errorf(`a variable without a type has no field %q; declare one, such as "type": "ecs.Entity"`, name)
	case of.Kind != reflect.Struct:
		return nil, fmt.Errorf("%s is not a struct, so it has no field %q", c.typeName(of.Type), name)
	}
	f, found := of.Type.FieldByName(name)
	if !found || !f.IsExported() {
		var known []string
		for _, f := range reflect.VisibleFields(of.Type) {
			if f.IsExported() {
				known = append(known, f.Name)
			}
		}
		return nil, fmt.Errorf("%s has no exported field %q%s", c.typeName(of.Type), name, suggest.Hint(name, known))
	}
	for _, index := range f.Index {
		if of.Kind == reflect.Pointer {
			of = typed(Operand{Source: Behind, Args: []*Operand{of}, readOnly: of.readOnly}, of.Type.Elem())
		}
		of = of.field(of.Type.Field(index))
	}
	return of, nil
}

func (o *Operand) field(f reflect.StructField) *Operand {
	inner := *o
	switch inner.untyped = nil; o.Source {
	case Literal:
		if f.Type.Size() > 0 {
			inner.Value = unsafe.Add(o.Value, f.Offset)
		}
	case Computed:
		inner = Operand{Source: InArgument, Args: []*Operand{o}, Offset: f.Offset, readOnly: true}
	default:
		inner.Offset += f.Offset
	}
	return typed(inner, f.Type)
}
