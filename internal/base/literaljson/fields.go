// Package literaljson converts literals to and from the JSON of tree files. That is the
// JSON of encoding/json, except that a duration has its unit, and nothing is lost in silence.
package literaljson

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

var durationType = reflect.TypeFor[time.Duration]()

// Field is a field of a struct, or of a struct that it embeds.
type Field struct {
	// Name is the field's name in JSON.
	Name string
	Type reflect.Type

	index  []int
	tagged bool
	// quoted marks a number that the field's tag puts into a string.
	quoted bool
}

// Fields returns the fields that the JSON of a struct has, in order.
func Fields(t reflect.Type) []Field { return slices.Clone(layoutOf(t).fields) }

// layout is how encoding/json sees a struct.
type layout struct {
	fields []Field
	// hidden are the fields that it leaves out, though no tag says so.
	hidden []Field
	// exact and folded find a field by its name, and by its name in lower case.
	exact, folded map[string]*Field
}

var layouts sync.Map // reflect.Type → *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{exact: map[string]*Field{}, folded: map[string]*Field{}}
	for _, rivals := range l.gather(t) {
		slices.SortStableFunc(rivals, precedence)
		if len(rivals) == 1 || precedence(rivals[0], rivals[1]) < 0 {
			l.fields, rivals = append(l.fields, rivals[0]), rivals[1:]
		}
		l.hidden = append(l.hidden, rivals...)
	}
	inOrder := func(a, b Field) int { return slices.Compare(a.index, b.index) }
	slices.SortFunc(l.fields, inOrder)
	slices.SortFunc(l.hidden, inOrder)
	for i, f := range slices.Backward(l.fields) {
		l.exact[f.Name], l.folded[strings.ToLower(f.Name)] = &l.fields[i], &l.fields[i]
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) find(name string) *Field {
	if f := l.exact[name]; f != nil {
		return f
	}
	return l.folded[strings.ToLower(name)]
}

// precedence orders fields of one name: the shallower wins, and then the tagged. A tie hides both.
func precedence(a, b Field) int {
	if len(a.index) == len(b.index) && a.tagged != b.tagged {
		if a.tagged {
			return -1
		}
		return 1
	}
	return cmp.Compare(len(a.index), len(b.index))
}

// gather returns the fields of t by name, breadth first, entering each embedded type once.
func (l *layout) gather(t reflect.Type) map[string][]Field {
	named := map[string][]Field{}
	// depths says where each struct was first met, and twice whether it was met there again.
	depths, twice := map[reflect.Type]int{t: 0}, map[reflect.Type]bool{}
	for queue := []Field{{Type: t}}; len(queue) > 0; queue = queue[1:] {
		outer := queue[0]
		for declared := range outer.Type.Fields() {
			name, options, _ := strings.Cut(declared.Tag.Get("json"), ",")
			if strings.ContainsFunc(name, isBadInTag) {
				name = ""
			}
			f := Field{
				Name: cmp.Or(name, declared.Name), Type: declared.Type, index: slices.Concat(outer.index, declared.Index),
				tagged: name != "", quoted: slices.Contains(strings.Split(options, ","), "string"),
			}
			inner := pointee(declared.Type)
			embedsStruct := declared.Anonymous && inner.Kind() == reflect.Struct
			switch depth, met := depths[inner]; {
			case declared.Tag.Get("json") == "-" || declared.Name == "_":
			case !declared.IsExported() && !embedsStruct:
				l.hidden = append(l.hidden, f)
			case embedsStruct && !f.tagged && met:
				l.hidden, twice[inner] = append(l.hidden, f), twice[inner] || depth == len(f.index)
			case embedsStruct && !f.tagged:
				depths[inner], queue = len(f.index), append(queue, Field{Type: inner, index: f.index})
			case twice[outer.Type]: // it ties with its own copy
				named[f.Name] = append(named[f.Name], f, f)
			default:
				named[f.Name] = append(named[f.Name], f)
			}
		}
	}
	return named
}

func isBadInTag(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
}

func marshals(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func unmarshalsJSON(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func unmarshals(t reflect.Type) bool {
	return unmarshalsJSON(t) || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// embeddedCodec returns an embedded field from which t may inherit its marshalling
// methods, which then know nothing of t's other fields.
func embeddedCodec(t reflect.Type) (reflect.StructField, bool) {
	for i := 0; t.Kind() == reflect.Struct && t.NumField() > 1 && i < t.NumField(); i++ {
		if f := t.Field(i); f.Anonymous && (marshals(f.Type) || marshals(reflect.PointerTo(f.Type)) || unmarshals(pointee(f.Type))) {
			return f, true
		}
	}
	return reflect.StructField{}, false
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
