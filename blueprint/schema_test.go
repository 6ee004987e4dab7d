package blueprint

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/base/grammar"
)

const schemaFile = "../docs/tree.schema.json"

var updateSchema = flag.Bool("update-schema", false, "rewrite "+schemaFile)

type schema = map[string]any

func ref(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func described(s schema, description string) schema {
	s["description"] = description
	return s
}

func closed(properties schema, required ...string) schema {
	return schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func portSchema(port Port) schema {
	literal := map[reflect.Type]schema{
		reflect.TypeFor[time.Duration](): ref("duration"), reflect.TypeFor[int](): {"type": "integer"},
		reflect.TypeFor[float64](): {"type": "number"}, reflect.TypeFor[bool](): {"type": "boolean"},
		reflect.TypeFor[string](): {"type": "string"}, reflect.TypeFor[any](): {},
	}[port.Type]
	if port.Choices != nil {
		literal = schema{"enum": port.Choices}
	}
	options := []schema{literal, ref("tagged")}
	if !port.Fixed {
		options = append(options, ref("key"), ref("expression"))
	}
	return schema{"description": port.Description, "anyOf": options}
}

func kindSchema(f *form) schema {
	properties := schema{}
	for _, field := range f.fields {
		properties[field] = schema{"type": "string"}
	}
	properties["ports"], properties[f.children] = ref("ports"), ref("nodes")
	if Kind(f.Name) == KindState {
		properties["edges"] = ref("nodes")
	}
	for _, port := range f.Ports {
		if port.Name == f.headPort {
			properties[f.head] = portSchema(Port(port))
		} else {
			properties[port.Name] = portSchema(Port(port))
		}
	}
	described(properties[f.head].(schema), f.Description)
	return closed(properties, f.head)
}

func treeSchema() schema {
	text := schema{"type": "string"}
	tree := func() schema {
		return schema{"name": text, "note": text, "root": schema{"if": schema{"type": "null"}, "else": ref("node")}, "constants": ref("constants"), "variables": schema{"type": "array", "items": closed(schema{
			"name":     text,
			"type":     described(schema{"type": "string"}, "A Go type, such as float64 or main.Vec2; if omitted, that of the ports it is bound to."),
			"initial":  schema{},
			"keep":     described(schema{"type": "boolean"}, "Carry the value from one run of a subtree call to the next."),
			"required": described(schema{"type": "boolean"}, "If nothing in the tree writes it, it must be given at the start."),
		}, "name")}}
	}
	literalTags := append([]string{literalTag, textTag}, slices.Sorted(maps.Keys(numberTypes))...)
	defs := schema{
		"nodes": schema{"if": schema{"type": "array"}, "then": schema{"items": ref("node")}, "else": ref("node")},
		"ports": described(schema{"type": "object", "additionalProperties": schema{
			"if": schema{"type": "object", "minProperties": 1, "maxProperties": 1, "propertyNames": schema{"pattern": `^\$`}}, "then": schema{"anyOf": []schema{ref("tagged"), ref("expression"), ref("live")}},
		}}, "A literal, a key in braces, or an expression for each port."),
		"expression": closed(schema{exprTag: described(schema{"type": "string"}, "An expression, worked out when the node starts.")}, exprTag),
		"live":       closed(schema{liveTag: described(schema{"type": "string"}, "A key or an expression that a task's input follows while it runs.")}, liveTag),
		"values":     described(schema{"type": "object", "propertyNames": schema{"pattern": `^[^-0-9 .][^- .]*$`}}, "A literal for each name."),
		"set":        schema{"anyOf": []schema{text, ref("values")}},
		"constants": described(schema{"if": schema{"type": "array"}, "then": schema{"items": ref("set")}, "else": ref("set")},
			"Files of constants, and objects of them. Of two with one name, the later counts."),
		"key":      schema{"type": "string", "pattern": `^\{.*\}$`},
		"duration": schema{"type": "string", "pattern": `^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$`},
		"tagged":   schema{"type": "object", "minProperties": 1, "maxProperties": 1, "propertyNames": schema{"enum": literalTags}},
	}
	// Choosing by the head, not by trying every kind, gives an editor one error for one slip.
	heads, byHead, hasHead := schema{}, schema{}, []schema{}
	for _, info := range grammar.Kinds() {
		f := forms[headOf(Kind(info.Name))]
		defs[f.Name+"Node"], byHead[f.head] = kindSchema(f), ref(f.Name+"Node")
		heads[f.head], hasHead = described(schema{}, f.Description), append(hasHead, schema{"required": []string{f.head}})
	}
	defs["node"] = schema{"type": "object", "properties": heads, "anyOf": hasHead, "dependencies": byHead}

	top := tree()
	top["$schema"], top["version"] = text, schema{"const": formatVersion}
	top["subtrees"] = schema{"type": "array", "items": closed(tree(), "name", "root")}
	file := schema{
		"if":   schema{"required": []string{"constants"}, "properties": schema{"constants": schema{"type": "object"}, "name": false, "root": false}},
		"then": closed(schema{"$schema": text, "version": top["version"], "note": text, "constants": ref("values")}, "version"),
		"else": closed(top, "version", "name", "root"),
	}
	file["$schema"], file["title"], file["definitions"] = "http://json-schema.org/draft-07/schema#", "arche-bt tree", defs
	return file
}

func TestSchemaIsInStepWithTheKinds(t *testing.T) {
	want, err := json.MarshalIndent(treeSchema(), "", "  ")
	require.NoError(t, err)
	if *updateSchema {
		require.NoError(t, os.WriteFile(schemaFile, append(want, '\n'), 0o644))
	}
	shipped, err := os.ReadFile(schemaFile)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(shipped), "run: go test ./blueprint -update-schema")
}

func TestSchemaWithAValidator(t *testing.T) {
	validator, err := jsonschema.NewCompiler().Compile(schemaFile)
	require.NoError(t, err)
	validate := func(data []byte) error {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		require.NoError(t, err)
		return validator.Validate(document)
	}
	for name, slips := range map[string]map[string]string{
		"v1/everything.json": {
			`"version": 1`: `"version": 2`, `"selector"`: `"selecter"`, `"upTo"`: `"upto"`, `"500ms"`: `"500"`,
			`"retry": 2`: `"retry": 2.5`, `"then": "last"`: `"then": "first"`, `"join": true`: `"join": "{key}"`,
			`"keep"`: `"kept"`, `{"fail": []}`: `{"fail": [], "idle": []}`, `"to": "done", `: ``, `"name": "spare",`: ``,
		},
		"expressions/later.json": {
			`"$expr": "i + 1"`: `"$expr": 1`, `"$live"`: `"$life"`, `"$expr": "Naps`: `"$live": "Naps`, `"item"`: `"element"`,
			`"reactive": true`: `"reactive": {"$expr": "true"}`, `"lib/tuning.json"`: `3`, `"Naps":`: `"two naps":`,
		},
		"expressions/lib/tuning.json": {`"version": 1,`: ``, `"note"`: `"notes"`, `"Route"`: `"2nd"`},
	} {
		data, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		require.NoError(t, validate(data))
		for right, wrong := range slips {
			require.Contains(t, string(data), right)
			assert.Error(t, validate([]byte(strings.Replace(string(data), right, wrong, 1))), wrong)
		}
	}
}

// A field with the name of a kind would make a node of two kinds.
func TestNoFieldIsNamedLikeAKind(t *testing.T) {
	for _, f := range forms {
		for _, field := range f.fields[1:] {
			assert.Nil(t, forms[field], "%s in %s", field, f.Name)
		}
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(f.fields))), len(f.fields), f.Name)
	}
}
