package wire

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/tools/budget"
)

type (
	inner struct {
		Name string `json:"name,omitempty"`
		On   bool   `json:"on"`
	}
	sample struct {
		Entity ecs.Entity `json:"entity,omitzero"`
		Seed   uint64     `json:"seed,string"`
		inner
		Words []int8  `json:"words,omitempty"`
		Marks []byte  `json:"marks,omitempty"`
		Next  *sample `json:"next,omitempty"`
	}
)

// Whatever the package accepts or writes, encoding/json agrees with.
func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, text := range []string{
		`{"entity":[3,1],"seed":"18446744073709551615","name":"a<é\n\"","on":true,"words":[-128,0,127],"marks":"AAE=","next":{"next":null}}`,
		" {\r\n\t\"on\" : false , \"\\u006eame\" : \"x\" } ", `{"words":[128]}`, `{"words":[1,]}`, `{"words":[01]}`, `{"words":[1.0]}`, `{"seed":1}`, `{"other":1}`,
		`{"name":"a`, `{"name":"\x"}`, "{\"name\":\"\x01\"}", `{"on":tru}`, `{}x`, "{}\x00", `[1e+5,-0.1E2,[],{},null]`, `[-]`, `[1.]`, `{,}`, ``,
	} {
		f.Add([]byte(text))
	}
	form := FormOf(reflect.TypeFor[sample]())
	f.Fuzz(func(t *testing.T, text []byte) {
		defer budget.Start(t, len(text))()
		s := Scanner{Text: text}
		s.Value()
		require.Equal(t, json.Valid(text), s.Finish() == nil, "%v", s.Err)

		var got, want sample
		s = Scanner{Text: text}
		if form.Read(&s, reflect.ValueOf(&got).Elem()); s.Finish() != nil {
			return
		}
		require.True(t, json.Valid(text))
		written, err := json.Marshal(&got)
		require.NoError(t, err)
		require.Equal(t, string(written), string(form.Append(nil, reflect.ValueOf(&got).Elem())))
		if json.Unmarshal(text, &want) == nil && len(written) >= len(text) { // a name that is given twice has no agreed meaning
			theirs, _ := json.Marshal(&want)
			require.Equal(t, string(theirs), string(written))
		}
	})
}
