package inspector

import (
	"encoding/json"
	"fmt"
	"strconv"
	"sync"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/literaljson"
)

// wireValue is a key or a literal. JSON travels as a string, which no browser rounds.
type wireValue struct {
	Key      *blueprint.Key  `json:"key,omitempty"`
	Text     *blueprint.Text `json:"text,omitempty"`
	JSON     string          `json:"json,omitempty"`
	Original string          `json:"original,omitempty"`
}

// originals keeps the Go values behind the JSON that pages were shown. A literal
// that comes back untouched is the very same value again, with its type, its
// unexported fields and its pointers.
type originals struct {
	values sync.Map // name → original
}

type original struct {
	value any
	json  string
}

// encoder returns a function that encodes the values of one version of a document.
// It names them by their order, so opening that version again keeps nothing more.
func (o *originals) encoder(version string) func(any) wireValue {
	count := 0
	return func(v any) wireValue {
		switch v := v.(type) {
		case blueprint.Key:
			return wireValue{Key: &v}
		case blueprint.Text:
			return wireValue{Text: &v}
		case nil, bool, string, json.Number:
			return wireValue{JSON: literalJSON(v)}
		}
		count++
		wire := wireValue{JSON: literalJSON(v), Original: version + "/" + strconv.Itoa(count)}
		o.values.Store(wire.Original, original{v, wire.JSON})
		return wire
	}
}

func (o *originals) decode(wire wireValue) (any, error) {
	switch kept, _ := o.values.Load(wire.Original); {
	case wire.Key != nil:
		return *wire.Key, nil
	case wire.Text != nil:
		return *wire.Text, nil
	case kept != nil && kept.(original).json == wire.JSON:
		return kept.(original).value, nil
	}
	parsed, err := jsonfile.Parse([]byte(wire.JSON))
	if err != nil {
		return nil, fmt.Errorf("the value %.60s: %s", wire.JSON, err.Message)
	}
	return parsed.Any(), nil
}

// literalJSON returns a value as a tree file has it, or else a string that names its type.
func literalJSON(v any) string {
	if text, ok := literaljson.Show(v); ok {
		return text
	}
	return literalJSON(fmt.Sprintf("(%T)", v))
}
