package literaljson

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

type (
	Walk struct{ Speed, Steps int }
	Swim struct{ Speed int }
	Fly  struct {
		Pace int `json:"Speed"`
	}
	Left  struct{ Walk }
	Right struct{ Walk }
	Ring  struct {
		*Ring
		N int
	}
	tie struct {
		Walk
		*Swim
	}
	shadow struct {
		Walk
		Speed int
	}
	tagWins struct {
		Walk
		Fly
	}
	diamond struct {
		Left
		Right
	}
	dated struct {
		time.Time
		Label string
	}
	// Lenient reads itself, and skips what it does not know.
	Lenient  struct{ Wait time.Duration }
	inherits struct {
		Lenient
		Speed int
	}
	overrides inherits
)

func (l *Lenient) UnmarshalJSON(data []byte) error {
	type plain Lenient
	return json.Unmarshal(data, (*plain)(l))
}

func (o *overrides) UnmarshalJSON(data []byte) error {
	var all struct{ Wait, Speed int }
	err := json.Unmarshal(data, &all)
	o.Wait, o.Speed = time.Duration(all.Wait), all.Speed
	return err
}

func decode(t *testing.T, text string, as any) (any, error) {
	j, fault := jsonfile.Parse([]byte(text))
	require.Nil(t, fault)
	v := reflect.New(reflect.TypeOf(as)).Elem()
	err := Decode(j, v)
	return v.Interface(), err
}

func TestFieldsAreThoseOfEncodingJSON(t *testing.T) {
	type named struct {
		Walk `json:"walk"`
		Gone int `json:"-"`
		time.Duration
	}
	for _, v := range []any{tie{Swim: &Swim{}}, shadow{}, tagWins{}, diamond{}, Ring{}, named{}} {
		data, err := json.Marshal(v)
		require.NoError(t, err)
		written, _ := jsonfile.Parse(data)
		var want, got []string
		for _, item := range written.Items {
			want = append(want, item.Name)
		}
		for _, f := range Fields(reflect.TypeOf(v)) {
			got = append(got, f.Name)
		}
		assert.Equal(t, want, got, "%T", v)
	}
}

func TestWhatIsEncodedComesBack(t *testing.T) {
	for _, v := range []any{
		tie{Walk: Walk{Steps: 1}}, shadow{Speed: 1}, tagWins{Fly: Fly{1}}, Ring{N: 1}, dated{Time: time.Unix(1, 0).UTC()},
		Lenient{2}, inherits{Lenient: Lenient{time.Second}}, overrides{Speed: 1}, map[uint8][]time.Duration{1: {2}},
	} {
		j, err := Encode(v)
		require.NoError(t, err, "%T", v)
		back, err := decode(t, j.String(), v)
		require.NoError(t, err, j)
		assert.Equal(t, v, back)
	}
}

func TestEncodeNamesWhatWouldBeLost(t *testing.T) {
	for want, v := range map[string]any{
		"field Speed of literaljson.tie is":       []any{tie{Swim: &Swim{1}}},
		"field Speed of literaljson.shadow is":    map[string]shadow{"a": {Walk: Walk{Speed: 1}}},
		"field Speed of literaljson.tagWins is":   &tagWins{Walk: Walk{Speed: 1}},
		"field Steps of literaljson.diamond is":   diamond{Left: Left{Walk{Steps: 1}}},
		"field Walk of literaljson.diamond is":    diamond{Right: Right{Walk{Steps: 1}}},
		"field Ring of literaljson.Ring is":       Ring{Ring: &Ring{}},
		"dated embeds time.Time, which hides":     dated{Label: "x"},
		"literaljson.inherits does not read back": inherits{Speed: 1},
		`"\xff" is not UTF-8`:                     map[string]int{"\xff": 1},
	} {
		_, err := Encode(v)
		assert.ErrorContains(t, err, want)
		_, shown := Show(v)
		assert.True(t, shown)
	}
}

func TestDecodeNamesWhatWouldBeLost(t *testing.T) {
	for _, c := range []struct {
		text string
		as   any
		want string
	}{
		{`{"Speed": 1}`, tie{}, `field "Speed" is unexported, or shares its name with another`},
		{`[{"Wait": 1, "speed": 2}]`, []inherits{}, "field Speed would be lost: literaljson.inherits embeds literaljson.Lenient"},
		{`{"Speed": 1, "speed": 2}`, Walk{}, `field "Speed" is given twice`},
		{`{"Speed": null}`, shadow{}, "field Speed: int cannot be null"},
		{"[" + strings.Repeat("{},", 100) + "{}]", []struct{ Grid [1 << 20]byte }{}, "at most 64 MiB of memory"},
	} {
		_, err := decode(t, c.text, c.as)
		assert.ErrorContains(t, err, c.want)
	}
}
