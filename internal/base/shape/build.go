package shape

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/archebt/arche-bt/internal/base/suggest"
)

// Opaque stands in for a type that cannot be rebuilt. It takes any literal.
type Opaque struct{}

// These stand in for numbers and strings that parse their own literals, such as enums.
type (
	customInt    int64
	customFloat  float64
	customString string
)

// UnmarshalJSON accepts everything.
func (*Opaque) UnmarshalJSON([]byte) error { return nil }

// UnmarshalText accepts everything.
func (*Opaque) UnmarshalText([]byte) error { return nil }

func (*customInt) UnmarshalJSON([]byte) error    { return nil }
func (*customInt) UnmarshalText([]byte) error    { return nil }
func (*customFloat) UnmarshalJSON([]byte) error  { return nil }
func (*customFloat) UnmarshalText([]byte) error  { return nil }
func (*customString) UnmarshalJSON([]byte) error { return nil }
func (*customString) UnmarshalText([]byte) error { return nil }

// nameField is the first field of a rebuilt struct. Its tag is the name of the real
// type, which keeps two types with the same fields apart.
type nameField struct{}

// Every game has entities, which parse their own literals. Their stand-in has no
// name of its own, so that errors use the catalogue's.
const entityName = "ecs.Entity"

var (
	entityType    = reflect.TypeFor[struct{ Opaque }]()
	anyType       = reflect.TypeFor[any]()
	nameFieldType = reflect.TypeFor[nameField]()
	opaqueType    = reflect.TypeFor[Opaque]()
	simple        = func() map[string]reflect.Type {
		types := map[string]reflect.Type{
			"duration": reflect.TypeFor[time.Duration](), "interface": anyType,
			"func": anyType, "chan": anyType, "unsafe.Pointer": anyType,
		}
		for _, v := range []any{
			false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
			uintptr(0), float32(0), float64(0), complex64(0), complex128(0),
		} {
			types[reflect.TypeOf(v).String()] = reflect.TypeOf(v)
		}
		return types
	}()
)

// A few lines can describe a type of any size, with a name of any length, and
// reflect frees neither. Types beyond these limits become [Opaque].
const (
	maxBytes     = 64 << 10 // of one value
	maxNameBytes = 4 << 20  // of all the names that reflect makes up
)

// errCycle passes from a type that is met within itself up to the nearest
// pointer, slice or map, which then holds [Opaque] values.
var errCycle = errors.New("it contains itself")

var toOpaque = map[string]reflect.Type{
	"ptr": reflect.TypeFor[*Opaque](), "slice": reflect.TypeFor[[]Opaque](), "map": reflect.TypeFor[map[string]Opaque](),
}

// Builder makes stand-ins, one for each name.
type Builder struct {
	Types     map[string]Type
	built     map[string]reflect.Type
	open      map[string]bool
	nameBytes int
}

// Build returns the stand-in for a type.
func (b *Builder) Build(name string) (_ reflect.Type, err error) {
	defer func() {
		// Package reflect is the judge of field names and map keys, and it panics.
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("it is no Go type: %.200v", refusal)
		}
	}()
	if b.built == nil {
		b.built = map[string]reflect.Type{}
	}
	b.open = map[string]bool{}
	return b.build(name)
}

func (b *Builder) build(name string) (reflect.Type, error) {
	described, known := b.Types[name]
	isReference := toOpaque[described.Shape] != nil
	switch {
	case b.built[name] != nil:
		return b.built[name], nil
	case !known && simple[name] != nil:
		return simple[name], nil
	case !known:
		return nil, fmt.Errorf("type %.60q is not described%s", name, suggest.Key(name, b.Types))
	case b.open[name] && isReference:
		b.built[name] = toOpaque[described.Shape]
		return b.built[name], nil
	case b.open[name]:
		return nil, errCycle
	}
	b.open[name] = true
	t, err := b.construct(name, described)
	delete(b.open, name)
	if isReference && errors.Is(err, errCycle) {
		t, err = toOpaque[described.Shape], nil
	}
	if b.built[name] == nil {
		b.built[name] = t
	}
	return b.built[name], err
}

func (b *Builder) construct(name string, described Type) (reflect.Type, error) {
	t := simple[described.Shape]
	switch {
	case name == entityName:
		return entityType, nil
	case described.Custom:
		return customFor(t), nil
	case t != nil:
		return t, nil
	case described.Shape == "struct":
		return b.constructStruct(name, described.Fields)
	case !slices.Contains([]string{"ptr", "slice", "array", "map"}, described.Shape):
		return nil, fmt.Errorf("there is no shape %.60q", described.Shape)
	}
	elem, err := b.build(described.Elem)
	switch {
	case err != nil:
		return nil, err
	case !b.countName(elem):
		return opaqueType, nil
	case described.Shape == "ptr":
		return reflect.PointerTo(elem), nil
	case described.Shape == "slice":
		return reflect.SliceOf(elem), nil
	case described.Shape == "array" && described.Len > maxBytes/max(1, int(elem.Size())):
		return opaqueType, nil
	case described.Shape == "array":
		return reflect.ArrayOf(described.Len, elem), nil
	}
	key, err := b.build(described.Key)
	if err != nil || !b.countName(key) {
		return opaqueType, err
	}
	return reflect.MapOf(key, elem), nil
}

func (b *Builder) countName(part reflect.Type) bool {
	b.nameBytes += len(part.String())
	return b.nameBytes <= maxNameBytes
}

func customFor(underlying reflect.Type) reflect.Type {
	if underlying == nil {
		return opaqueType
	}
	switch zero := reflect.Zero(underlying); {
	case zero.CanInt() || zero.CanUint():
		return reflect.TypeFor[customInt]()
	case zero.CanFloat():
		return reflect.TypeFor[customFloat]()
	case underlying.Kind() == reflect.String:
		return reflect.TypeFor[customString]()
	}
	return opaqueType
}

func (b *Builder) constructStruct(name string, described []Field) (reflect.Type, error) {
	fields := []reflect.StructField{{Name: "_", PkgPath: nameFieldType.PkgPath(), Type: nameFieldType, Tag: reflect.StructTag(name)}}
	var size uintptr
	for _, f := range described {
		t, err := b.build(f.Type)
		if err != nil {
			return nil, err
		}
		if size += t.Size(); size > maxBytes || !b.countName(t) {
			return opaqueType, nil
		}
		// Package reflect embeds neither a type with methods nor an unexported one.
		field := reflect.StructField{Name: f.Name, Type: t, Anonymous: f.Embedded && t.Name() == "" && t.NumMethod() == 0 && t != anyType}
		if first, _ := utf8.DecodeRuneInString(f.Name); f.Embedded && !unicode.IsUpper(first) {
			field.Name = "Embedded_" + f.Name
		}
		if f.JSON != "" {
			field.Tag = reflect.StructTag("json:" + strconv.Quote(f.JSON))
		}
		fields = append(fields, field)
	}
	return reflect.StructOf(fields), nil
}
