package program

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/shape"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

var (
	anyType      = reflect.TypeFor[any]()
	durationType = reflect.TypeFor[time.Duration]()
	builtinTypes = func() map[string]reflect.Type {
		types := map[string]reflect.Type{"any": anyType, anyType.String(): anyType}
		for _, v := range []any{
			false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
			float32(0), float64(0), time.Duration(0),
		} {
			types[reflect.TypeOf(v).String()] = reflect.TypeOf(v)
		}
		return types
	}()
)

// IsBuiltinType reports whether a variable may name this type without any catalogue.
func IsBuiltinType(name string) bool { return (&compiler{}).namedType(name, 0) != nil }

// declaredType returns the type that a variable names, or nil.
func (c *compiler) declaredType(s *scope, v blueprint.Variable) reflect.Type {
	if t := reflect.TypeOf(v.Initial); t != nil && t.String() == v.Type {
		return t
	}
	t := c.namedType(v.Type, 0)
	if t == nil && v.Type != "" && c.catalogue != nil {
		known := slices.AppendSeq(slices.Collect(maps.Keys(builtinTypes)), maps.Keys(c.catalogue.Types))
		c.errorf(s.root(), "variable %q: no port or component has the type %q%s", v.Name, v.Type, suggest.Hint(v.Type, known))
	}
	return t
}

func (c *compiler) namedType(name string, depth int) reflect.Type {
	if t := builtinTypes[name]; t != nil {
		return t
	}
	if c.catalogue != nil && c.catalogue.Types[name] != nil {
		return c.catalogue.Types[name]
	}
	const deepest = 8 // reflect never frees the types it makes
	if element, isSlice := strings.CutPrefix(name, "[]"); isSlice && depth < deepest {
		if t := c.namedType(element, depth+1); t != nil {
			return reflect.SliceOf(t)
		}
	}
	return nil
}

// typeName also names the stand-ins that a catalogue file is rebuilt into. One of those may serve several types.
func (c *compiler) typeName(t reflect.Type) string {
	var names []string
	if isStandIn := t.Name() == "" || t.PkgPath() == reflect.TypeFor[shape.Opaque]().PkgPath(); isStandIn && c.catalogue != nil {
		for name, known := range c.catalogue.Types {
			if known == t {
				names = append(names, name)
			}
		}
	}
	if slices.Sort(names); t.Name() == "" || len(names) == 0 {
		return append(names, shape.NameOf(t))[0]
	}
	return strings.Join(names[:min(len(names), 3)], " or ")
}

// inference groups the untyped variables that must share a type.
type inference struct {
	peers map[*Variable][]*Variable
	// Types that ports demand come before those that literals merely suggest.
	demanded, suggested []typing
	found               bool
}

const maxInferenceRounds = 8

type typing struct {
	variable *Variable
	as       reflect.Type
}

// inferTypes gives each variable without a type that of its first use.
// Uses that disagree are found afterwards, when ports are bound.
func (c *compiler) inferTypes() {
	in := inference{peers: map[*Variable][]*Variable{}}
	for _, s := range c.calls {
		for _, declared := range s.tree.Variables {
			key, _ := c.resolveName(s, declared.Name)
			in.demand(key, s.variables[declared.Name].Type)
			in.suggest(key, c.arguments(s)[declared.Name])
			in.suggest(key, declared.Initial)
		}
	}
	// One variable's type can reveal another's, through a key or an expression. So each step goes on while it finds any.
	for round := 0; round < maxInferenceRounds && (round == 0 || in.found); round++ {
		in.found = false
		for i := range Index(len(c.Insts)) {
			c.gatherUses(i, &in)
		}
		in.assignAll(&in.demanded)
		// Without a catalogue, a port that cannot be seen might have demanded otherwise.
		if c.catalogue != nil && (!in.found || round >= maxInferenceRounds/2) {
			in.assignAll(&in.suggested)
		}
		in.found = in.found || round == 0 && c.catalogue != nil
	}
	if c.terms = 0; c.catalogue == nil {
		return
	}
	for _, s := range c.calls {
		for name, v := range s.variables {
			if _, bound := s.aliases[name]; !bound && (!c.forAnyCall || s.call != None) {
				in.assign(v, anyType)
			}
		}
	}
}

// keyAt returns what the key at a port names, or nil.
func (c *compiler) keyAt(i Index, port string) (key *Operand) {
	if name, isKey := c.given(i)[port].(blueprint.Key); isKey {
		key, _ = c.resolve(c.scopes[i], name)
	}
	return key
}

// typeAt returns that of the key or expression at a port, or else the one that its literal suggests. It is nil if that is not known.
func (c *compiler) typeAt(i Index, port string) (t reflect.Type, isKey bool) {
	o, argument := c.keyAt(i, port), c.given(i)[port]
	if _, isKey = argument.(blueprint.Key); isExpression(argument) {
		o, _ = c.expression(c.scopes[i], reflect.ValueOf(argument).String())
	} else if !isKey {
		return suggestedType(argument), false
	}
	if o == nil {
		return nil, isKey
	}
	return o.Type, isKey
}

func (c *compiler) gatherUses(i Index, in *inference) {
	ports, _ := c.portsOf(i)
	for _, port := range ports {
		in.demand(c.keyAt(i, port.Name), port.Type)
	}
	switch op := c.Insts[i].Op; {
	case op == OpForEach:
		if list, isKey := c.typeAt(i, "forEach"); list != nil && (list.Kind() == reflect.Slice || list.Kind() == reflect.Array) {
			in.add(c.keyAt(i, "item"), list.Elem(), isKey)
		} else if item := c.keyAt(i, "item"); item != nil && item.Type != nil && (item.Kind != reflect.Slice || item.Type.Elem().Kind() != reflect.Slice) {
			in.add(c.keyAt(i, "forEach"), reflect.SliceOf(item.Type), false)
		}
	case op == OpCase && c.Info[i].Parent != None:
		t, isKey := c.typeAt(i, "case")
		in.add(c.keyAt(c.Info[i].Parent, "switch"), t, isKey)
	case op == OpCall && c.Info[i].Source.Tree != nil:
		for _, name := range slices.Sorted(maps.Keys(c.given(i))) {
			if callee := c.scopes[i+1]; isExpression(c.given(i)[name]) && callee.variables[name] != nil {
				t, _ := c.typeAt(i, name)
				in.add(&Operand{Variable: callee.variables[name], Type: callee.variables[name].Type}, t, false)
			}
		}
	case op == OpAssign || c.Info[i].Kind == blueprint.KindCompare:
		other := ports[len(ports)-1].Name
		left, right := c.keyAt(i, ports[0].Name), c.keyAt(i, other)
		t, isKey := c.typeAt(i, other)
		if in.add(left, t, isKey); left != nil {
			in.demand(right, left.Type)
		}
		if untyped(left) && untyped(right) {
			in.peers[left.Variable] = append(in.peers[left.Variable], right.Variable)
			in.peers[right.Variable] = append(in.peers[right.Variable], left.Variable)
		}
	}
}

func untyped(k *Operand) bool { return k != nil && k.Variable != nil && k.Type == nil }

func (in *inference) demand(k *Operand, t reflect.Type) { in.add(k, t, true) }

func (in *inference) suggest(k *Operand, literal any) { in.add(k, suggestedType(literal), false) }

func (in *inference) add(k *Operand, t reflect.Type, demands bool) {
	switch {
	case !untyped(k) || t == nil:
	case demands:
		in.demanded = append(in.demanded, typing{k.Variable, t})
	default:
		in.suggested = append(in.suggested, typing{k.Variable, t})
	}
}

// suggestedType takes any number of a file for a real one, since a later value may be.
func suggestedType(literal any) reflect.Type {
	switch literal.(type) {
	case nil, blueprint.Key, blueprint.Expression, blueprint.Live:
		return nil
	case json.Number:
		return realType
	}
	if t := naturalType(literal); t != reflect.SliceOf(integerType) || isTyped(literal) {
		return t
	}
	return reflect.SliceOf(realType)
}

func (in *inference) assignAll(typings *[]typing) {
	for _, t := range *typings {
		in.assign(t.variable, t.as)
	}
	*typings = nil
}

func (in *inference) assign(v *Variable, t reflect.Type) {
	if v.Type == nil {
		v.Type, in.found = t, true
		for _, peer := range in.peers[v] {
			in.assign(peer, t)
		}
	}
}
