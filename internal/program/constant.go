package program

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/base/value"
)

// constant finds one of a tree's, of which the later counts, or else one of the game's that no component or resource hides.
func (c *compiler) constant(tree *blueprint.Tree, name string) (literal any, found bool) {
	for _, set := range slices.Backward(tree.Constants) {
		if set != nil {
			if literal, found = set.Values[name]; found {
				return literal, true
			}
		}
	}
	if c.components[name] == nil && c.resources[name] == nil {
		literal, found = c.gameConstants[name]
	}
	return literal, found
}

// given returns the ports of node i. A key that names a constant has become its literal, so it may stand wherever one may.
func (c *compiler) given(i Index) map[string]any {
	source, tree := c.Info[i].Source, c.Info[i].Tree
	if ports, known := c.ports[source]; known || len(tree.Constants)+len(c.gameConstants) == 0 {
		if known {
			return ports
		}
		return source.Ports
	}
	if c.declared[tree] == nil {
		c.declared[tree] = map[string]bool{}
		for _, v := range tree.Variables {
			c.declared[tree][v.Name] = true
		}
	}
	ports := maps.Clone(source.Ports)
	for port, argument := range ports {
		key, isKey := argument.(blueprint.Key)
		path := strings.Split(string(key), ".")
		literal, found := c.constant(tree, path[0])
		for _, name := range path[1:] {
			object, _ := literal.(map[string]any)
			literal, found = object[name]
		}
		if isKey && found && !c.declared[tree][path[0]] && !c.declared[tree][string(key)] {
			ports[port] = literal
		}
	}
	c.ports[source] = ports
	return ports
}

// constantOperand gives a literal the type that it suggests, until it is used as another.
func constantOperand(literal any) *Operand {
	v, err := Convert(literal, cmp.Or(naturalType(literal), anyType))
	if err != nil {
		v = reflect.New(anyType).Elem()
	}
	o := literalOperand(v)
	if !isTyped(literal) {
		o.untyped = literal
	}
	return &o
}

// tablePart names a list or object among the constants, or one field of all the elements of a list.
type tablePart struct {
	at     unsafe.Pointer
	length int
	column string
}

func partOf(table any, column string) tablePart {
	v := reflect.ValueOf(table)
	return tablePart{v.UnsafePointer(), v.Len(), column}
}

// namedConstant converts a list or object once, however often it is used.
func (c *compiler) namedConstant(literal any) *Operand {
	switch literal.(type) {
	case []any, map[string]any:
		part := partOf(literal, "")
		if c.tables[part] == nil {
			c.tables[part] = fileConstant(literal)
		}
		return new(*c.tables[part])
	}
	return fileConstant(literal)
}

// fileConstant is [constantOperand] for a value that may come from a file, where "1.5s" is how a duration is written.
// Such a text, or a list of them, still serves where text is needed.
func fileConstant(literal any) *Operand {
	t, items := durationType, []any{literal}
	if list, isList := literal.([]any); isList {
		t, items = reflect.SliceOf(t), list
	}
	isOther := func(item any) bool { text, _ := item.(string); return len(text) < len("0s") }
	if len(items) > 0 && !slices.ContainsFunc(items, isOther) {
		if v, err := Convert(literal, t); err == nil {
			o := literalOperand(v)
			o.untyped = literal
			return &o
		}
	}
	return constantOperand(literal)
}

// rows returns the list that an operand is an element of, if that is a constant whose type is still open.
func (o *Operand) rows() (list []any) {
	if o.Source == Element {
		list, _ = o.Args[0].untyped.([]any)
	}
	return list
}

// column turns Table[i].Field, whose rows have no Go type, into an element of the list of all those fields.
func (c *compiler) column(row *Operand, name string) (*Operand, error) {
	part := partOf(row.rows(), name)
	if c.tables[part] == nil {
		fields := make([]any, part.length)
		for k, item := range row.rows() {
			object, _ := item.(map[string]any)
			if fields[k] = object[name]; fields[k] == nil {
				return nil, fmt.Errorf("element %d of the constant has no field %q%s", k, name, suggest.Key(name, object))
			}
		}
		c.tables[part] = fileConstant(fields)
	}
	return c.element(new(*c.tables[part]), row.Args[1])
}

// isTyped reports whether a literal has a Go type that a file could not have left open.
func isTyped(literal any) bool {
	switch literal.(type) {
	case json.Number, string, blueprint.Text, int, float64, []any, map[string]any:
		return false
	}
	return true
}

func naturalType(literal any) reflect.Type {
	switch literal := literal.(type) {
	case json.Number:
		if _, err := literal.Int64(); err == nil {
			return integerType
		}
		return realType
	case blueprint.Text:
		return textType
	case []any:
		var element reflect.Type
		for _, item := range literal {
			switch t := naturalType(item); {
			case element == nil || element == t:
				element = t
			case t != nil && value.IsNumber(t.Kind()) && value.IsNumber(element.Kind()):
				element = realType
			default:
				return reflect.TypeOf(literal)
			}
		}
		if element != nil && element.Kind() != reflect.Slice && !slices.Contains(literal, nil) {
			return reflect.SliceOf(element)
		}
	}
	return reflect.TypeOf(literal)
}
