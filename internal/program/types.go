package program

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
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

// typeName also names the nameless types that a catalogue file is rebuilt into.
func (c *compiler) typeName(t reflect.Type) string {
	if t.Name() == "" && c.catalogue != nil {
		for _, name := range slices.Sorted(maps.Keys(c.catalogue.Types)) {
			if c.catalogue.Types[name] == t {
				return name
			}
		}
	}
	return t.String()
}

// inference groups the untyped variables that must share a type.
type inference struct {
	peers map[*Variable][]*Variable
	// Types that ports demand come before those that literals merely suggest.
	demanded, suggested []typing
}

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
	for i := range c.Insts {
		c.gatherUses(Index(i), &in)
	}
	for _, t := range in.demanded {
		in.assign(t.variable, t.as)
	}
	// Without a catalogue, a port that cannot be seen might have demanded otherwise.
	if c.catalogue == nil {
		return
	}
	for _, t := range in.suggested {
		in.assign(t.variable, t.as)
	}
	for _, s := range c.calls {
		for name, v := range s.variables {
			if _, bound := s.aliases[name]; !bound && (!c.forAnyCall || s.call != None) {
				in.assign(v, anyType)
			}
		}
	}
}

func (c *compiler) gatherUses(i Index, in *inference) {
	given := c.Info[i].Source.Ports
	keyAt := func(port string) (key *Operand) {
		if name, isKey := given[port].(blueprint.Key); isKey {
			key, _ = c.resolve(c.scopes[i], name)
		}
		return key
	}
	ports, _ := c.ports(i)
	if op := c.Insts[i].Op; op != OpCompare && op != OpAssign {
		for _, port := range ports {
			in.demand(keyAt(port.Name), port.Type)
		}
		return
	}
	other := ports[len(ports)-1].Name
	left, right := keyAt(ports[0].Name), keyAt(other)
	in.suggest(left, given[other])
	if left == nil || right == nil {
		return
	}
	in.demand(left, right.Type)
	in.demand(right, left.Type)
	if untyped(left) && untyped(right) {
		in.peers[left.Variable] = append(in.peers[left.Variable], right.Variable)
		in.peers[right.Variable] = append(in.peers[right.Variable], left.Variable)
	}
}

func untyped(k *Operand) bool { return k != nil && k.Variable != nil && k.Type == nil }

func (in *inference) demand(k *Operand, t reflect.Type) {
	if untyped(k) && t != nil {
		in.demanded = append(in.demanded, typing{k.Variable, t})
	}
}

func (in *inference) suggest(k *Operand, literal any) {
	t := reflect.TypeOf(literal)
	switch literal.(type) {
	case nil, blueprint.Key:
		return
	case blueprint.Text:
		t = builtinTypes["string"]
	case json.Number:
		t = builtinTypes["float64"]
	}
	if untyped(k) {
		in.suggested = append(in.suggested, typing{k.Variable, t})
	}
}

func (in *inference) assign(v *Variable, t reflect.Type) {
	if v.Type == nil {
		v.Type = t
		for _, peer := range in.peers[v] {
			in.assign(peer, t)
		}
	}
}
