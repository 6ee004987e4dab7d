package program

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
)

type (
	vec2 [2]float64
	mood string
	zone struct {
		Centre vec2 `json:"at"`
		Size   int
		Next   *vec2
	}
	shadowed struct {
		zone
		Size int
	}
)

func TestLiteralsThatFit(t *testing.T) {
	type text = blueprint.Text
	for _, c := range []struct{ literal, want any }{
		{2, 2.0}, {2.0, uint8(2)}, {json.Number("9007199254740993"), int64(9007199254740993)}, {"calm", mood("calm")},
		{"1.5s", 1500 * time.Millisecond}, {nil, []int(nil)}, {[]any{1, 2}, vec2{1, 2}}, {[]any{[]any{nil}}, [][]any{{nil}}},
		{map[string]any{"at": []any{1, 2}, "size": 3, "Next": nil}, zone{Centre: vec2{1, 2}, Size: 3}},
		{text("7"), 7}, {text("7"), "7"}, {text(".5"), float32(0.5)}, {text("True"), true}, {text("2m"), 2 * time.Minute},
		{text("[1, 2]"), vec2{1, 2}}, {text("::1"), netip.IPv6Loopback()},
	} {
		got, err := Convert(c.literal, reflect.TypeOf(c.want))
		if assert.NoError(t, err) {
			assert.Equal(t, c.want, got.Interface())
		}
	}
}

func TestLiteralsThatWouldLoseSomethingAreRefused(t *testing.T) {
	type text = blueprint.Text
	for _, c := range []struct {
		literal, as any
		want        string
	}{
		{1.5, 0, "1.5 does not fit"},
		{256, uint8(0), "256 does not fit"},
		{-1, uint(0), "-1 does not fit"},
		{"7", 0, `"7" does not fit`},
		{7, "", "7 does not fit"},
		{nil, 0, "null does not fit"},
		{func() {}, 0, "a func() does not fit"},
		{time.Second, int64(0), "the duration 1s does not fit"},
		{1000, time.Second, "write a duration with its unit"},
		{map[string]any{"Sise": 1}, zone{}, `unknown field "Sise"`},
		{[]any{1, 2, 3}, vec2{}, "program.vec2 takes 2 values, not 3"},
		{[]any{[]any{1}}, []vec2{}, "takes 2 values, not 1"},
		{map[string]any{"at": []any{1}}, zone{}, "takes 2 values, not 1"},
		{map[string]any{"next": []any{1}}, zone{}, "takes 2 values, not 1"},
		{map[string]any{"a": nil}, map[string]int{}, "int cannot be null"},
		{map[string]any{"at": []any{1, 2}, "AT": []any{3, 4}}, zone{}, `field "at" is given twice`},
		{shadowed{zone: zone{Size: 1}}, &shadowed{}, "field Size of program.shadowed is unexported, or shares its name"},
		{text(`{"Size": 1, "Size": 2}`), zone{}, `field "Size" is given twice`},
		{text("null"), 0, "int cannot be null"},
		{text("1 2"), 0, `"1 2" does not fit`},
		{text("yes"), false, `"yes" is neither true nor false`},
		{text("1,5"), 0.0, `"1,5" is not a number`},
		{text("5"), time.Second, `"5" is not a duration`},
	} {
		_, err := Convert(c.literal, reflect.TypeOf(c.as))
		assert.ErrorContains(t, err, c.want)
	}
}
