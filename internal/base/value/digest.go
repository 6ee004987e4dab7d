package value

import (
	"math"
	"reflect"
)

// Digest is a hash that is the same in every process, and for a value that has been saved and loaded.
type Digest struct {
	Sum uint64
	// values counts those that have been added, which ends a cycle and bounds the cost.
	values int
}

const mostDigested = 1024

// Add mixes a number in.
func (d *Digest) Add(number uint64) {
	d.Sum = (d.Sum + number + 1) * 0x9e3779b97f4a7c15
	d.Sum ^= d.Sum >> 29
}

// AddText mixes a string in.
func (d *Digest) AddText(text string) {
	for i := range len(text) {
		d.Add(uint64(text[i]))
	}
	d.Add(uint64(len(text)))
}

// AddValue mixes in what a save shows of a value, as far as its first thousand parts. Of a map, that is only its size.
func (d *Digest) AddValue(v reflect.Value) {
	switch d.values++; {
	case !v.IsValid() || d.values > mostDigested:
	case v.CanInt():
		d.Add(uint64(v.Int()))
	case v.CanUint():
		d.Add(v.Uint())
	case v.CanFloat() && !math.IsNaN(v.Float()):
		d.Add(math.Float64bits(v.Float()))
	default:
		d.addParts(v)
	}
}

func (d *Digest) addParts(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		if d.Add(0); v.Bool() {
			d.Add(1)
		}
	case reflect.String:
		d.AddText(v.String())
	case reflect.Map:
		d.Add(uint64(v.Len()))
	case reflect.Pointer, reflect.Interface:
		d.AddValue(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range min(v.Len(), mostDigested) {
			d.AddValue(v.Index(i))
		}
		d.Add(uint64(v.Len()))
	case reflect.Struct:
		// Of the fields that are not exported, a save shows only those of an entity.
		for t, i := v.Type(), 0; i < v.NumField(); i++ {
			if f := t.Field(i); f.Tag.Get("json") != "-" && (f.IsExported() || f.Anonymous || t.PkgPath() == "github.com/mlange-42/arche/ecs") {
				d.AddValue(v.Field(i))
			}
		}
	}
}
