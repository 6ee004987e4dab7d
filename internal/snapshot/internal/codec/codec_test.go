package codec

import (
	"encoding/json"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/storage"
)

type (
	Position struct{ X, Y int }
	Velocity struct{ X, Y int }
	inner    struct{ Z int }
	ring     struct{ Next *ring }
	secret   struct{ hidden int }
	// lossy leaves a field out.
	lossy struct{ Kept, Lost int }
	// roster marshals itself, and has entities where only its methods can see.
	roster struct{ ranks map[ecs.Entity]int }
)

func (l lossy) MarshalJSON() ([]byte, error)     { return json.Marshal(l.Kept) }
func (l *lossy) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &l.Kept) }

func (r roster) MarshalJSON() ([]byte, error) {
	list := make([]ecs.Entity, len(r.ranks))
	for entity, rank := range r.ranks {
		list[rank] = entity
	}
	return json.Marshal(list)
}

func (r *roster) UnmarshalJSON(data []byte) error {
	var list []ecs.Entity
	err := json.Unmarshal(data, &list)
	r.ranks = map[ecs.Entity]int{}
	for rank, entity := range list {
		r.ranks[entity] = rank
	}
	return err
}

func knownTypes(name string) reflect.Type {
	return map[string]reflect.Type{"codec.Position": reflect.TypeFor[Position]()}[name]
}

// carry saves a value, and loads it as the type of another.
func carry(value, as any, translate func(ecs.Entity) ecs.Entity) (any, error) {
	e := Encoder{Types: knownTypes}
	data, err := e.Encode(addressable(reflect.ValueOf(value)))
	if err != nil {
		return nil, err
	}
	d, back := Decoder{Types: knownTypes, Budget: 1 << 20, Translate: translate}, reflect.New(reflect.TypeOf(as)).Elem()
	for _, target := range e.Shared {
		d.Shared = append(d.Shared, Parse(target))
	}
	err = d.Decode(Parse(data), back)
	return back.Interface(), err
}

func TestAValueComesBackExactly(t *testing.T) {
	entity := storage.EntityOf(7, 3)
	for _, value := range []any{
		int64(math.MinInt64), uint64(math.MaxUint64), math.MaxFloat64, math.SmallestNonzeroFloat64, float32(16777216), float32(0.1), 123456789012.0,
		math.Inf(-1), complex(1, math.Inf(1)), time.Duration(math.MinInt64), "", "NaN", "<\u2028\ufffd\x00>", "\xff\xc0", "a\xed\xa0\x80",
		[]byte(nil), []byte{}, []byte{0, 255}, [2]byte{1, 2}, []int(nil), []int{}, map[int]bool(nil), map[int]bool{},
		map[ecs.Entity]string{entity: "a", {}: "b"}, map[[2]float64]int{{1, 2}: 3}, map[string]int{"\xff": 1, "\xfe": 2, "$pointer": 3}, map[any]any{1: "1", "1": 1.0},
		new(new(5)), new((*int)(nil)), []any{nil, int8(1), time.Second, Position{1, 2}, json.Number("1.0"), []any{entity}},
		netip.MustParseAddr("192.0.2.1"), time.Unix(5, 6).UTC(), big.NewInt(-5), roster{map[ecs.Entity]int{entity: 0}},
		struct {
			Position
			Velocity
			inner
			X string
		}{Position{1, 2}, Velocity{3, 4}, inner{5}, "six"},
		struct {
			time.Time
			ecs.Entity
			*Position
		}{time.Unix(5, 6).UTC(), entity, &Position{1, 2}},
		struct{ *big.Int }{big.NewInt(5)}, struct{ *big.Int }{},
		struct {
			A int `json:"B"`
			B int `json:",omitempty"`
			C int `json:"$pointer,string"`
		}{1, 2, 3},
	} {
		back, err := carry(value, value, nil)
		require.NoError(t, err, "%#v", value)
		assert.Equal(t, value, back)
	}
}

func TestWhatEqualityDoesNotShowComesBackToo(t *testing.T) {
	type oddities struct {
		NaN, Zero float64
		Ring      *ring
		Twins     [2]*int
		Chain     *ring
	}
	value := oddities{NaN: math.NaN(), Zero: math.Copysign(0, -1), Ring: &ring{}, Twins: [2]*int{new(1)}}
	value.Ring.Next, value.Twins[1] = value.Ring, value.Twins[0]
	for range 10 * maxDepth {
		value.Chain = &ring{value.Chain}
	}
	loaded, err := carry(value, value, nil)
	require.NoError(t, err)
	back := loaded.(oddities)
	assert.True(t, math.IsNaN(back.NaN) && math.Signbit(back.Zero))
	assert.Same(t, back.Ring, back.Ring.Next)
	assert.Same(t, back.Twins[0], back.Twins[1])
	assert.Equal(t, value.Chain, back.Chain)
}

func TestWhatWouldNotComeBackIsRefused(t *testing.T) {
	itself := map[string]any{}
	itself["again"] = itself
	for want, value := range map[string]any{
		"field List: field codec.secret.hidden is not exported": struct{ List []secret }{[]secret{{hidden: 1}}},
		"cannot hold a func()":             map[int]func(){},
		"cannot hold a chan int":           new(make(chan int)),
		"holds a codec.Velocity":           []any{Velocity{}},
		"would both be saved as":           map[float64]int{math.NaN(): 1, -math.NaN(): 2},
		"a pointer as the key":             map[*int]int{new(1): 1},
		"methods of codec.lossy do not":    lossy{1, 2},
		"it contains itself, or is nested": itself,
	} {
		_, err := carry(value, value, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestAChangedTypeKeepsWhatFits(t *testing.T) {
	type (
		metres    float32
		moved     struct{ Position }
		reordered struct{ Y, New, X int }
		retagged  struct {
			Left int `json:"X"`
			Y    int
		}
		retired struct {
			X    int `json:"-"`
			Y, Z int
		}
	)
	for _, c := range [][2]any{
		{500, int64(500)}, {int64(200), uint8(200)}, {3, 3.0}, {3e9, int64(3e9)}, {1.5, metres(1.5)}, {5, new(5)}, {new(5), 5}, {(*int)(nil), 0}, {0, ""},
		{[2]int{1, 2}, []int64{1, 2}}, {[]int{1, 2}, [3]int{1, 2}}, {[3]int{1, 2}, [2]int{1, 2}}, {[]byte("a"), "a"}, {[]any{1}, []int{1}},
		{map[int]int{1: 2}, map[float64]*int{1: new(2)}},
		{Position{1, 2}, Velocity{1, 2}}, {Position{1, 2}, moved{Position{1, 2}}}, {Position{1, 2}, reordered{X: 1, Y: 2}}, {Position{1, 2}, struct{ Y int }{2}},
		{Position{1, 2}, retagged{1, 2}}, {Position{1, 2}, retired{Y: 2}}, {Position{0, 2}, struct{ Left, Y int }{0, 2}},
	} {
		back, err := carry(c[0], c[1], nil)
		require.NoError(t, err, "%#v", c)
		assert.Equal(t, c[1], back)
	}
}

func TestAChangedTypeRefusesWhatDoesNot(t *testing.T) {
	for _, c := range []struct {
		old, now any
		want     string
	}{
		{500, int8(0), "the saved 500 does not fit a int8"}, {-1, uint(0), "-1"}, {1.5, 0, "1.5"}, {math.NaN(), 0, "NaN"}, {1e300, float32(0), "1e+300"},
		{16777217, float32(0), "16777217"}, {int64(1<<53 + 1), 0.0, "9007199254740993"}, {5, "", "5"}, {"5", 0, `"5"`}, {true, 0, "true"},
		{5, time.Second, "time.Duration"}, {time.Second, int64(0), `"1s"`}, {[]int{1, 2, 3}, [2]int{}, "[1,2,3]"}, {Position{1, 2}, 0, `{"X":1,"Y":2}`},
		{Position{1, 2}, struct{ Left, Y int }{}, "the saved field X is gone, and Left is new"},
		{struct{ At []Position }{[]Position{{1, 2}}}, struct{ At []struct{ X, Y bool } }{}, "field At.X: the saved 1"},
		{map[Position]int{{1, 2}: 3, {4, 2}: 5}, map[struct{ Y int }]int{}, "two of its keys"},
	} {
		_, err := carry(c.old, c.now, nil)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestEntitiesAreTranslatedWhereverTheyAre(t *testing.T) {
	in := func(e ecs.Entity) any {
		return []any{e, map[string]any{"a": []ecs.Entity{e}}}
	}
	type holder struct {
		Keys   map[ecs.Entity]*ecs.Entity
		Hidden roster
		Any    any
	}
	holding := func(e ecs.Entity) holder {
		return holder{map[ecs.Entity]*ecs.Entity{e: &e}, roster{map[ecs.Entity]int{e: 0}}, in(e)}
	}
	old, now := storage.EntityOf(1, 0), storage.EntityOf(2, 5)
	back, err := carry(holding(old), holder{}, func(e ecs.Entity) ecs.Entity { return map[ecs.Entity]ecs.Entity{old: now}[e] })
	require.NoError(t, err)
	assert.Equal(t, holding(now), back)
}

func TestAFewBytesCannotAskForMuchMemory(t *testing.T) {
	var large [][1 << 16]byte
	list := "[null" + strings.Repeat(",null", 100) + "]"
	d := Decoder{Budget: 1 << 20}
	assert.ErrorContains(t, d.Decode(Parse([]byte(list)), reflect.ValueOf(&large).Elem()), "far more memory")
	assert.Empty(t, large)
}

// This is how the values of format 1 were written.
func TestPlainJSONFollowsTheSameRules(t *testing.T) {
	for _, c := range []struct {
		text  string
		want  any
		fault string
	}{
		{`{"X":1,"Y":2}`, struct{ X, Y, Z int64 }{1, 2, 0}, ""},
		{`{"X":1,"Y":2}`, struct{ Y float64 }{2}, ""},
		{`[1,2,0]`, [2]int{1, 2}, ""},
		{`[1,2,3]`, [2]int{}, "[1,2,3]"},
		{`{"At":[{"X":1,"Y":2}]}`, struct{ At []struct{ Left, Y int } }{}, "field At: the saved field X is gone, and Left is new"},
		{`{"X":500}`, struct{ X int8 }{}, "500"},
	} {
		back := reflect.New(reflect.TypeOf(c.want)).Elem()
		if err := new(Decoder).DecodeJSON([]byte(c.text), back); c.fault != "" {
			assert.ErrorContains(t, err, c.fault)
		} else if assert.NoError(t, err) {
			assert.Equal(t, c.want, back.Interface())
		}
	}
}
