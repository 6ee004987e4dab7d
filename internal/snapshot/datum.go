package snapshot

import (
	"encoding/json"
	"reflect"

	"github.com/archebt/arche-bt/internal/base/value"
)

// datum is a user's value: as JSON, or in a hot reload as it is. The zero datum is absent.
type datum struct {
	raw  json.RawMessage
	live reflect.Value
}

// IsZero reports whether the datum is absent.
func (d datum) IsZero() bool { return d.raw == nil && !d.live.IsValid() }

// MarshalJSON writes the datum as it is.
func (d datum) MarshalJSON() ([]byte, error) { return d.raw, nil }

// UnmarshalJSON keeps the datum until its type is known.
func (d *datum) UnmarshalJSON(data []byte) error { return d.raw.UnmarshalJSON(data) }

// as returns an addressable value of type t.
func (d datum) as(t reflect.Type) (reflect.Value, error) {
	if d.live.IsValid() && d.live.Type() == t {
		return d.live, nil
	}
	v := reflect.New(t)
	if d.live.IsValid() {
		return v.Elem(), nil
	}
	return v.Elem(), json.Unmarshal(d.raw, v.Interface())
}

func encode(v reflect.Value) (datum, error) {
	data, err := value.Marshal(v)
	return datum{raw: data}, err
}

// keep is [encode] for a hot reload. The copy is shallow, since the original is given up.
func keep(v reflect.Value) (datum, error) {
	live := reflect.New(v.Type()).Elem()
	live.Set(v)
	return datum{live: live}, nil
}
