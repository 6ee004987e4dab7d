package inspector

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/literaljson"
)

// wireValue is a key or a literal, with all that a file says of it.
// JSON travels as a string, which no browser rounds.
type wireValue struct {
	Key  *string `json:"key,omitempty"`
	JSON string  `json:"json,omitempty"`
	// Tag is such as "$int".
	Tag string   `json:"tag,omitempty"`
	Go  *goValue `json:"go,omitempty"`
}

// verbatimValue encodes a value from [blueprint.UnmarshalVerbatim].
func verbatimValue(_ site, value any) wireValue {
	raw := value.(json.RawMessage)
	var text string
	if bytes.HasPrefix(raw, []byte(`"{`)) && bytes.HasSuffix(raw, []byte(`}"`)) && json.Unmarshal(raw, &text) == nil {
		return wireValue{Key: new(text[1 : len(text)-1])}
	}
	if bytes.HasPrefix(raw, []byte(`{"$`)) {
		if v, err := jsonfile.Parse(raw); err == nil && len(v.Items) == 1 {
			return wireValue{Tag: v.Items[0].Name, JSON: v.Items[0].String()}
		}
	}
	return wireValue{JSON: string(raw)}
}

// valueEncoder encodes the values of a tree that was imported or built in Go.
type valueEncoder struct {
	catalogue *blueprint.Catalogue
	// untyped holds the names of each tree's variables whose type is open.
	untyped map[*blueprint.Tree]map[string]bool
	held    map[site]*goValue
}

func newValueEncoder(catalogue *blueprint.Catalogue, held map[site]*goValue) func(site, any) wireValue {
	return valueEncoder{catalogue, map[*blueprint.Tree]map[string]bool{}, held}.encode
}

func (e valueEncoder) encode(at site, value any) wireValue {
	switch value := value.(type) {
	case blueprint.Key:
		return wireValue{Key: new(string(value))}
	case blueprint.Text:
		return wireValue{Tag: "$text", JSON: literalJSON(value)}
	case blueprint.Expression:
		return wireValue{Tag: "$expr", JSON: literalJSON(value)}
	case blueprint.Live:
		return wireValue{Tag: "$live", JSON: literalJSON(value)}
	}
	if held := e.held[at]; held != nil {
		return wireValue{JSON: cmp.Or(held.edit, held.JSON), Go: held}
	}
	wire := wireValue{JSON: literalJSON(value)}
	if tag := numberTag(value); tag != "" && e.takesItsType(at) {
		wire.Tag = tag
	}
	return wire
}

// numberTag returns the tag that keeps a number's type in a file, if JSON alone would lose it.
func numberTag(value any) string {
	switch value.(type) {
	case int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64, float32, time.Duration:
		return "$" + strings.ToLower(reflect.TypeOf(value).Name())
	}
	return ""
}

// takesItsType reports whether nothing but the value says what type it has.
func (e valueEncoder) takesItsType(at site) bool {
	switch n := at.node; {
	case at.set != nil:
		_, isInt := at.value().(int) // which adapts to its use, as a plain number does
		return !isInt
	case n == nil:
		return e.isUntyped(at.tree, at.variable.Name)
	case n.Tree != nil:
		return e.isUntyped(n.Tree, at.port)
	case n.Kind == blueprint.KindCompare:
		key, _ := n.Ports["left"].(blueprint.Key)
		return e.isUntyped(at.tree, string(key))
	case n.Kind == blueprint.KindAssign:
		key, _ := n.Ports["key"].(blueprint.Key)
		return e.isUntyped(at.tree, string(key))
	case e.catalogue == nil:
		return false
	}
	for _, leaf := range e.catalogue.Leaves {
		for i := 0; leaf.Name == at.node.Name && i < len(leaf.Ports); i++ {
			if leaf.Ports[i].Name == at.port {
				return leaf.Ports[i].Type.Kind() == reflect.Interface
			}
		}
	}
	return false
}

func (e valueEncoder) isUntyped(tree *blueprint.Tree, variable string) bool {
	if e.untyped[tree] == nil {
		e.untyped[tree] = map[string]bool{}
		for _, v := range tree.Variables {
			e.untyped[tree][v.Name] = v.Type == "" || v.Type == "any" || v.Type == "interface {}"
		}
	}
	return e.untyped[tree][variable]
}

// literalJSON returns a value as a tree file has it, or else a string that names its type.
func literalJSON(v any) string {
	if text, ok := literaljson.Show(v); ok {
		return text
	}
	return literalJSON(fmt.Sprintf("(%T)", v))
}
