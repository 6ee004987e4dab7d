package proof

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// The parts of awkward shapes that package reflect cannot make.
type (
	Spot  struct{ X, Y float32 }
	Speed struct{ X, Y float64 }
	// hiding has fields that the name rules of encoding/json would hide.
	hiding struct {
		Spot
		*Speed
		ecs.Entity
		Y []byte
	}
	// dial marshals itself as text, and dialled would inherit that.
	dial    struct{ Turns int }
	dialled struct {
		dial
		Label string
	}
	// careless marshals only half of itself.
	careless struct{ Kept, Lost bool }
)

func (d dial) MarshalText() ([]byte, error) { return []byte(strconv.Itoa(d.Turns)), nil }

func (d *dial) UnmarshalText(text []byte) (err error) {
	d.Turns, err = strconv.Atoi(string(text))
	return err
}

func (c careless) MarshalJSON() ([]byte, error)     { return json.Marshal(c.Kept) }
func (c *careless) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &c.Kept) }

// shaper draws types and values. It knows when it has made one that no save can hold.
type shaper struct {
	*generator
	entities  []ecs.Entity
	mayRefuse bool
}

func typeOf[T any]() reflect.Type { return reflect.TypeFor[T]() }

func (s *shaper) key() reflect.Type {
	return oneOf(s.generator, typeOf[int](), typeOf[string](), typeOf[ecs.Entity](), typeOf[Spot](), typeOf[dial](), typeOf[[2]uint8](), typeOf[bool]())
}

func (s *shaper) shape(depth int) reflect.Type {
	if depth == 0 && s.pick(12) == 11 {
		s.mayRefuse = true
		return oneOf(s.generator, typeOf[secretive](), typeOf[careless](), typeOf[[]func()](), typeOf[map[*int]int]())
	} else if depth == 0 {
		return oneOf(s.generator, s.key(), s.key(), typeOf[uint64](), typeOf[time.Duration](), typeOf[any](), typeOf[hiding](), typeOf[dialled](), typeOf[ring]())
	}
	switch element := s.shape(s.pick(depth)); s.pick(5) {
	case 0:
		return reflect.SliceOf(element)
	case 1:
		return reflect.PointerTo(element)
	case 2:
		return reflect.MapOf(s.key(), element)
	case 3:
		return reflect.ArrayOf(s.pick(3), element)
	default:
		tag := func() reflect.StructTag {
			return oneOf[reflect.StructTag](s.generator, "", `json:"B"`, `json:"a,omitempty"`, `json:"$type"`)
		}
		return reflect.StructOf([]reflect.StructField{{Name: "A", Type: element, Tag: tag()}, {Name: "B", Type: s.shape(depth - 1), Tag: tag()}})
	}
}

func (s *shaper) value(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	s.fill(v)
	return v
}

func (s *shaper) fill(v reflect.Value) {
	switch g, t := s.generator, v.Type(); {
	case s.pick(6) == 0:
	case t == typeOf[ecs.Entity]():
		v.Set(reflect.ValueOf(oneOf(g, s.entities...)))
	case v.CanInt():
		v.SetInt(oneOf[int64](g, 1, -1, math.MinInt64, 1<<53+1))
	case v.CanUint():
		v.SetUint(oneOf[uint64](g, 1, math.MaxUint64))
	case v.CanFloat():
		v.SetFloat(oneOf(g, 0.1, 1e20, 16777217, -1e-40, math.Inf(1)))
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.String:
		v.SetString(oneOf(g, "a", "\xff", "\ufffd", `"<\`, "1s"))
	case t.Kind() == reflect.Interface:
		v.Set(s.value(oneOf(g, typeOf[int](), typeOf[float32](), typeOf[[]string](), typeOf[ecs.Entity](), typeOf[map[string]any]())))
	case t.Kind() == reflect.Pointer:
		v.Set(s.value(t.Elem()).Addr())
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range s.pick(3) {
			v.SetMapIndex(s.value(t.Key()), s.value(t.Elem()))
		}
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, s.pick(3), 2))
		fallthrough
	case t.Kind() == reflect.Array:
		for i := range v.Len() {
			s.fill(v.Index(i))
		}
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			s.fill(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
		}
	}
}

// Carrier is both a task and a scope. Its Cargo has the shape of the case.
type Carrier struct {
	Cargo  any                      `bt:"-"`
	Hiding map[ecs.Entity][]*hiding `bt:"-"`
	Dial   dialled                  `bt:"-"`
}

func TestAValueOfAnyShapeComesBackOrIsRefused(t *testing.T) {
	ways := map[string]func(from, to *loggedGame, agent ecs.Entity) error{
		"save": func(from, to *loggedGame, _ ecs.Entity) error {
			data, err := archeserde.Serialize(from.world, archeserde.Opts.SkipComponents(from.ai.TaskTypes()...))
			if err == nil {
				require.NoError(from.t, archeserde.Deserialize(data, to.world))
			}
			return err
		},
		"export": func(from, to *loggedGame, agent ecs.Entity) error {
			data, err := from.ai.Export(agent)
			if err == nil {
				to.world.LoadEntities(new(from.world.DumpEntities()))
				require.NoError(from.t, to.ai.Import(agent, data, func(e ecs.Entity) ecs.Entity { return e }))
			}
			return err
		},
	}
	check(t, 5, func(g *generator) {
		s := &shaper{generator: g}
		shape := s.shape(g.pick(4))
		if shape.Kind() == reflect.Interface {
			shape = typeOf[[]any]()
		}
		var carried Carrier
		var seen []Carrier
		open := func() *loggedGame {
			d := newLoggedGameWith(g, g.options...)
			load, unload := func(_ bttask.Run, c *Carrier) { *c = carried }, func(_ bttask.Run, c *Carrier) { seen = append(seen, *c) }
			task := bttask.Task[Carrier](d.ai, "Carry", nil, bttask.Persistent(), bttask.OnStart(load),
				bttask.OnStop(func(run bttask.Run, c *Carrier, _ bttask.End) { unload(run, c) }))
			scope := bttask.Scope(d.ai, "Keep", func(run bttask.Run, c *Carrier) bool { load(run, c); return true }, unload, bttask.Persistent())
			d.compile(scope.Over(task), bp.Variable{Name: "v", Initial: reflect.Zero(shape).Interface()})
			return d
		}
		from, to := open(), open()
		s.entities = []ecs.Entity{from.world.NewEntity(), from.world.NewEntity()}
		agent, value := s.entities[0], s.value(shape).Interface()
		carried = s.value(typeOf[Carrier]()).Interface().(Carrier)
		carried.Cargo = s.value(shape).Interface()
		g.Logf("%#v\n%#v", value, carried)
		from.ai.MustStart(agent, from.ai.Trees()[0], bttask.Var("v", value))
		from.run(1)

		survivor := to
		if err := ways[oneOf(g, slices.Sorted(maps.Keys(ways))...)](from, to, agent); err != nil {
			require.True(g, s.mayRefuse, "%v", err)
			require.ErrorContains(g, err, fmt.Sprintf("agent %d: cannot save", agent.ID()))
			require.False(g, from.world.IsLocked())
			survivor = from
		}
		status, _ := survivor.ai.Inspect(agent)
		require.Equal(g, value, status.Variables["v"])
		survivor.ai.Stop(agent)
		require.Equal(g, []Carrier{carried, carried}, seen)
	})
}
