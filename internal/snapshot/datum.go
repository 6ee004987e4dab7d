package snapshot

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot/internal/codec"
)

// datum is a user's value. Among the agents of a file it is a json.RawMessage, and elsewhere in one, on its way in,
// what encoding/json has made of that.
// In a hot reload it is the reflect.Value itself, and in format 1 a [plainJSON].
type datum = any

// plainJSON is what encoding/json wrote for a value.
type plainJSON []byte

// UnmarshalJSON keeps it until its type is known.
func (p *plainJSON) UnmarshalJSON(data []byte) error {
	return (*json.RawMessage)(p).UnmarshalJSON(data)
}

// datum is nil if the value was absent.
func (p plainJSON) datum() datum {
	if p == nil {
		return nil
	}
	return p
}

func isZero(d datum) bool {
	switch text := d.(type) {
	case plainJSON:
		d = codec.Parse(text)
	case json.RawMessage:
		d = codec.Parse(text)
	}
	return codec.IsZero(d)
}

// values decodes the data of one file or reload.
type values struct{ codec.Decoder }

// The values of a file may take this much memory, and so much more for each of its bytes.
const baseBudget, budgetPerByte = 64 << 20, 256

func newValues(b *engine.Behaviours, size int) *values {
	return &values{codec.Decoder{Types: typesOf(b), Budget: baseBudget + budgetPerByte*int64(size)}}
}

func typesOf(b *engine.Behaviours) codec.Types {
	types := sync.OnceValue(b.Types)
	return func(name string) reflect.Type { return types()[name] }
}

// decode returns an addressable value of type t.
func (vs *values) decode(d datum, t reflect.Type) (reflect.Value, error) {
	live, isLive := d.(reflect.Value)
	if isLive && live.Type() == t {
		return live, nil
	}
	v := reflect.New(t).Elem()
	if plain, isPlain := d.(plainJSON); isPlain {
		return v, vs.DecodeJSON(plain, v)
	} else if text, isText := d.(json.RawMessage); isText {
		return v, vs.DecodeText(text, v)
	} else if !isLive {
		return v, vs.Decode(d, v)
	}
	// A reload has changed its type, so it goes the way of a save.
	encoder := codec.Encoder{Types: vs.Types}
	data, err := encoder.Encode(live)
	if err != nil {
		return v, err
	}
	decoder := codec.Decoder{Types: vs.Types, Budget: baseBudget}
	for _, target := range encoder.Shared {
		decoder.Shared = append(decoder.Shared, codec.Parse(target))
	}
	return v, decoder.Decode(codec.Parse(data), v)
}

// keep is the datum of a hot reload. The copy is shallow, since the original is given up.
func keep(v reflect.Value) (datum, error) {
	live := reflect.New(v.Type()).Elem()
	live.Set(v)
	return live, nil
}
