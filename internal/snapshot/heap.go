package snapshot

import (
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/snapshot/internal/codec"
)

// heap is a copy of what the values of a snapshot point at. The values keep their pointers, slices and maps,
// and a restore writes the old contents back into those. So whatever was shared is shared again.
type heap struct {
	// blocks[used:] are room from earlier snapshots.
	blocks []block
	used   int
	places map[referent]int
}

// referent is what a pointer, slice or map refers to.
type referent struct {
	by     reflect.Type
	at     unsafe.Pointer
	length int
}

type block struct {
	referent
	// keys are there for a map.
	keys, values *value.Buffer
	// private: it lies within a type that marshals itself, whose methods may follow any pointer.
	private bool
}

// reference is a pointer, slice, map or interface within a type.
type reference struct {
	offset  uintptr
	of      reflect.Type
	private bool
}

var references sync.Map

// referencesIn leaves out the fields that are tagged json:"-", and the standard types whose pointers are constants.
func referencesIn(t reflect.Type) (found []reference) {
	if known, has := references.Load(t); has {
		return known.([]reference)
	}
	add := func(of reflect.Type, offset uintptr) {
		for _, r := range referencesIn(of) {
			found = append(found, reference{offset + r.offset, r.of, r.private || codec.MarshalsItself(t)})
		}
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]() || t.PkgPath() == "unique":
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map, kind == reflect.Interface:
		found = []reference{{0, t, codec.MarshalsItself(t)}}
	case kind == reflect.Array && referencesIn(t.Elem()) != nil:
		for i := range uintptr(t.Len()) {
			add(t.Elem(), i*t.Elem().Size())
		}
	case kind == reflect.Struct:
		for i := range t.NumField() {
			if f := t.Field(i); f.Tag.Get("json") != "-" {
				add(f.Type, f.Offset)
			}
		}
	}
	references.Store(t, found)
	return found
}

func (r reference) in(holder unsafe.Pointer) reflect.Value {
	return value.At(r.of, unsafe.Add(holder, r.offset))
}

func referentOf(v reflect.Value) referent {
	if v.Kind() == reflect.Slice {
		return referent{v.Type(), v.UnsafePointer(), v.Len()}
	}
	return referent{v.Type(), v.UnsafePointer(), 1}
}

func (h *heap) clear() {
	clear(h.places)
	h.used = 0
}

// keepAll copies what the values in a buffer refer to directly.
func (h *heap) keepAll(values *value.Buffer, private bool) {
	if values == nil || !values.HasPointers {
		return
	}
	for _, r := range referencesIn(values.Type) {
		for i := range values.Len() {
			h.keep(r.in(values.At(i)), private || r.private)
		}
	}
}

// keepAny is [heap.keepAll] for what an interface holds.
func (h *heap) keepAny(held reflect.Value, private bool) {
	if !held.IsValid() || referencesIn(held.Type()) == nil {
		return
	}
	at := addressOfCopy(held)
	for _, r := range referencesIn(held.Type()) {
		h.keep(r.in(at), private || r.private)
	}
}

func addressOfCopy(v reflect.Value) unsafe.Pointer {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return copied.UnsafePointer()
}

// keep does not follow a pointer to what no save could hold, such as a file or the world: that is not the game's state.
func (h *heap) keep(v reflect.Value, private bool) {
	switch kind := v.Kind(); {
	case v.IsNil() || kind == reflect.Slice && v.Len() == 0:
		return
	case kind == reflect.Interface:
		h.keepAny(v.Elem(), private)
		return
	case kind == reflect.Pointer && !private && codec.Check(v.Type().Elem()) != nil:
		return
	}
	to := referentOf(v)
	if _, kept := h.places[to]; kept {
		return
	}
	if h.used == len(h.blocks) {
		h.blocks = append(h.blocks, block{})
	}
	if h.places == nil {
		h.places = map[referent]int{}
	}
	b := &h.blocks[h.used]
	if b.by != to.by {
		*b = block{values: value.NewBuffer(to.by.Elem())}
	}
	h.places[to], h.used, b.referent, b.private = h.used, h.used+1, to, private
	if v.Kind() == reflect.Map {
		b.takePairs(v)
	} else {
		b.values.Take(to.at, to.length)
	}
}

// finish follows the references in what has been kept: not by recursion, since a chain may be long.
func (h *heap) finish() {
	for i := 0; i < h.used; i++ {
		b := h.blocks[i]
		h.keepAll(b.keys, b.private)
		h.keepAll(b.values, b.private)
	}
	clear(h.blocks[h.used:])
}

func (b *block) takePairs(m reflect.Value) {
	if b.keys == nil {
		b.keys = value.NewBuffer(b.by.Key())
	}
	b.keys.Resize(m.Len())
	b.values.Resize(m.Len())
	for i, pairs := 0, m.MapRange(); pairs.Next(); i++ {
		element(b.keys, i).SetIterKey(pairs)
		element(b.values, i).SetIterValue(pairs)
	}
}

func element(b *value.Buffer, i int) reflect.Value { return value.At(b.Type, b.At(i)) }

// restore writes only where something has changed, as other goroutines may be reading what never does.
func (h *heap) restore() {
	for i := range h.blocks[:h.used] {
		if b := &h.blocks[i]; b.keys != nil {
			b.restorePairs(value.At(b.by, unsafe.Pointer(&b.at)))
		} else if !b.values.Equals(b.at) {
			b.values.Put(b.at)
		}
	}
}

func (b *block) restorePairs(m reflect.Value) {
	same := m.Len() == b.keys.Len()
	for i := 0; same && i < b.keys.Len(); i++ {
		now := m.MapIndex(element(b.keys, i))
		same = now.IsValid() && value.Identical(addressOfCopy(now), b.values.At(i), b.values.Type.Size())
	}
	if same {
		return
	}
	m.Clear()
	for i := range b.keys.Len() {
		m.SetMapIndex(element(b.keys, i), element(b.values, i))
	}
}

// rebuilder makes values as they were at a snapshot, which share nothing with the game that has played on.
type rebuilder struct {
	*heap
	// made are parallel to the blocks. Those that are unfilled still refer to the game's memory.
	made     []reflect.Value
	unfilled []reflect.Value
}

// rebuild returns an addressable value.
func (r *rebuilder) rebuild(v reflect.Value) reflect.Value {
	if r.used == 0 || referencesIn(v.Type()) == nil {
		return v
	}
	v = r.redirected(v)
	for len(r.unfilled) > 0 {
		next := r.unfilled[len(r.unfilled)-1]
		r.unfilled = r.unfilled[:len(r.unfilled)-1]
		for i := 0; i < next.Len() && referencesIn(next.Type().Elem()) != nil; i++ {
			next.Index(i).Set(r.redirected(next.Index(i)))
		}
	}
	return v
}

// redirected returns a copy of a value whose references lead to rebuilt blocks.
func (r *rebuilder) redirected(v reflect.Value) reflect.Value {
	at := addressOfCopy(v)
	for _, ref := range referencesIn(v.Type()) {
		if to := ref.in(at); to.Kind() == reflect.Interface && !to.IsNil() {
			to.Set(r.redirected(to.Elem()))
		} else if to.IsNil() {
			continue
		} else if place, kept := r.places[referentOf(to)]; kept {
			to.Set(r.block(place))
		}
	}
	return value.At(v.Type(), at)
}

func (r *rebuilder) block(place int) reflect.Value {
	if r.made == nil {
		r.made = make([]reflect.Value, r.used)
	}
	switch b := &r.blocks[place]; {
	case r.made[place].IsValid():
	case b.keys != nil:
		r.made[place] = reflect.MakeMap(b.by)
		for i := range b.keys.Len() {
			r.made[place].SetMapIndex(r.redirected(element(b.keys, i)), r.redirected(element(b.values, i)))
		}
	default:
		values := reflect.MakeSlice(reflect.SliceOf(b.values.Type), b.length, b.length)
		reflect.Copy(values, reflect.SliceAt(b.values.Type, b.values.At(0), b.length))
		if r.made[place], r.unfilled = values, append(r.unfilled, values); b.by.Kind() == reflect.Pointer {
			r.made[place] = values.Index(0).Addr()
		}
	}
	return r.made[place]
}
