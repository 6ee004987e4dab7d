package bttask_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

// Operands is a component with a field of each width.
type Operands struct {
	I8   int8
	U16  uint16
	I    int
	I64  int64
	F32  float32
	F64  float64
	D    time.Duration
	B    bool
	S    string
	List []int32
}

// term is an expression and the same in Go. Where there is no value, that panics.
type term[T any] struct {
	text  string
	value func(*Operands) T
}

func apply[A, R any](format string, a term[A], f func(A) R) term[R] {
	return term[R]{fmt.Sprintf(format, a.text), func(o *Operands) R { return f(a.value(o)) }}
}

func combine[A, B, R any](format string, a term[A], b term[B], f func(A, B) R) term[R] {
	return term[R]{fmt.Sprintf(format, a.text, b.text), func(o *Operands) R { return f(a.value(o), b.value(o)) }}
}

func choose[T any](test term[bool], a, b term[T]) term[T] {
	return term[T]{fmt.Sprintf("cond(%s, %s, %s)", test.text, a.text, b.text), func(o *Operands) T {
		if test.value(o) {
			return a.value(o)
		}
		return b.value(o)
	}}
}

func provided[T any](holds bool, value T) T {
	if !holds {
		panic("no value")
	}
	return value
}

func whole(x float64) int64 { return provided(x >= -(1<<63) && x < 1<<63, int64(x)) }

type terms struct{ *rand.Rand }

func drawn[T any](g terms, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g terms) operands() Operands {
	return Operands{
		I8: drawn[int8](g, 0, -128, 127, 3), U16: drawn[uint16](g, 0, 65535, 2), I: g.IntN(9) - 3, I64: drawn[int64](g, math.MinInt64, math.MaxInt64, -1, 1<<53+1, 64),
		F32: drawn[float32](g, 0.1, -2.5, 0), F64: drawn(g, 0.5, -1.5, 2.5, 1e300, math.NaN(), math.Inf(1), 0),
		D: drawn(g, 0, sec, -3, time.Hour), B: g.IntN(2) == 0, S: drawn(g, "", "a", "ö"), List: []int32{4, -7}[:g.IntN(3)],
	}
}

func (g terms) integer(depth int) term[int64] {
	if depth == 0 {
		literal := drawn[int64](g, 0, 1, 2, 7, 1000)
		return drawn(g, []term[int64]{
			{fmt.Sprint(literal), func(*Operands) int64 { return literal }},
			{"Operands.I8", func(o *Operands) int64 { return int64(o.I8) }},
			{"Operands.U16", func(o *Operands) int64 { return int64(o.U16) }},
			{"Operands.I", func(o *Operands) int64 { return int64(o.I) }},
			{"Operands.I64", func(o *Operands) int64 { return o.I64 }},
			{"len(Operands.S)", func(o *Operands) int64 { return int64(len(o.S)) }},
		}...)
	}
	a, b, x := g.integer(g.IntN(depth)), g.integer(g.IntN(depth)), g.real(g.IntN(depth))
	return drawn(g,
		combine("(%s + %s)", a, b, func(a, b int64) int64 { return a + b }),
		combine("(%s - %s)", a, b, func(a, b int64) int64 { return a - b }),
		combine("(%s * %s)", a, b, func(a, b int64) int64 { return a * b }),
		combine("(%s %% %s)", a, b, func(a, b int64) int64 { return a % b }),
		combine("(%s & %s)", a, b, func(a, b int64) int64 { return a & b }),
		combine("(%s | %s)", a, b, func(a, b int64) int64 { return a | b }),
		combine("(%s ^ %s)", a, b, func(a, b int64) int64 { return a ^ b }),
		combine("(%s &^ %s)", a, b, func(a, b int64) int64 { return a &^ b }),
		combine("(%s << %s)", a, b, func(a, b int64) int64 { return a << b }),
		combine("(%s >> %s)", a, b, func(a, b int64) int64 { return a >> b }),
		combine("min(%s, 5, %s)", a, b, func(a, b int64) int64 { return min(a, 5, b) }),
		combine("clamp(%s, -2, %s)", a, b, func(a, b int64) int64 { return min(max(a, -2), b) }),
		apply("(-%s)", a, func(a int64) int64 { return -a }),
		apply("(^%s)", a, func(a int64) int64 { return ^a }),
		apply("abs(%s)", a, func(a int64) int64 { return max(a, -a) }),
		apply("int(%s)", x, whole),
		apply("floor(%s)", x, func(x float64) int64 { return whole(math.Floor(x)) }),
		apply("ceil(%s)", x, func(x float64) int64 { return whole(math.Ceil(x)) }),
		apply("round(%s)", x, func(x float64) int64 { return whole(math.Round(x)) }),
		term[int64]{"Operands.List[" + a.text + "]", func(o *Operands) int64 { return int64(o.List[:len(o.List):len(o.List)][a.value(o)]) }},
		choose(g.truth(depth-1), a, b),
	)
}

func (g terms) real(depth int) term[float64] {
	if depth == 0 {
		return drawn(g, []term[float64]{
			{"0.25", func(*Operands) float64 { return 0.25 }},
			{"1e3", func(*Operands) float64 { return 1e3 }},
			{"(Operands.F32 * (Operands.I8 | 1))", func(o *Operands) float64 { return float64(o.F32) * float64(o.I8|1) }},
			{"Operands.F64", func(o *Operands) float64 { return o.F64 }},
		}...)
	}
	x, y, a, d := g.real(g.IntN(depth)), g.real(g.IntN(depth)), g.integer(depth-1), g.duration(0)
	return drawn(g,
		combine("(%s + %s)", x, y, func(x, y float64) float64 { return x + y }),
		combine("(%s - %s)", a, y, func(a int64, y float64) float64 { return float64(a) - y }),
		combine("(%s * %s)", x, y, func(x, y float64) float64 { return x * y }),
		combine("(%s / %s)", x, y, func(x, y float64) float64 { return provided(y != 0, x/y) }),
		combine("(%s / %s)", a, g.integer(0), func(a, b int64) float64 { return provided(b != 0, float64(a)/float64(b)) }),
		combine("(%s %% %s)", x, y, func(x, y float64) float64 { return provided(y != 0, math.Mod(x, y)) }),
		combine("max(%s, %s)", x, a, func(x float64, a int64) float64 { return max(x, float64(a)) }),
		apply("(-%s)", x, func(x float64) float64 { return -x }),
		apply("abs(%s)", x, math.Abs),
		apply("sqrt(%s)", x, func(x float64) float64 { return provided(x >= 0, math.Sqrt(x)) }),
		apply("(%s / 1s)", d, time.Duration.Seconds),
		choose(g.truth(depth-1), x, y),
	)
}

func (g terms) duration(depth int) term[time.Duration] {
	type length = time.Duration
	if depth == 0 {
		return drawn(g, term[length]{"1.5s", func(*Operands) length { return 3 * sec / 2 }}, term[length]{"Operands.D", func(o *Operands) length { return o.D }})
	}
	d, e, a := g.duration(depth-1), g.duration(g.IntN(depth)), g.integer(depth-1)
	return drawn(g,
		combine("(%s - %s)", d, e, func(d, e length) length { return d - e }),
		combine("(%s %% %s)", d, e, func(d, e length) length { return d % e }),
		combine("(%s * %s)", a, d, func(a int64, d length) length { return length(a) * d }),
		combine("(%s / %s)", d, a, func(d length, a int64) length { return d / length(a) }),
		combine("(%s * %s)", d, g.real(depth-1), func(d length, x float64) length { return length(whole(math.Round(float64(d) * x))) }),
		combine("max(%s, %s)", d, e, func(d, e length) length { return max(d, e) }),
	)
}

func compared[T int64 | float64 | time.Duration | string](g terms, a, b term[T]) term[bool] {
	return drawn(g,
		combine("(%s == %s)", a, b, func(a, b T) bool { return a == b }), combine("(%s != %s)", a, b, func(a, b T) bool { return a != b }),
		combine("(%s < %s)", a, b, func(a, b T) bool { return a < b }), combine("(%s <= %s)", a, b, func(a, b T) bool { return a <= b }),
		combine("(%s > %s)", a, b, func(a, b T) bool { return a > b }), combine("(%s >= %s)", a, b, func(a, b T) bool { return a >= b }),
	)
}

func (g terms) truth(depth int) term[bool] {
	if depth == 0 {
		text, a := term[string]{"Operands.S", func(o *Operands) string { return o.S }}, term[string]{`"a"`, func(*Operands) string { return "a" }}
		joined := combine("%s + %s", text, a, func(a, b string) string { return a + b })
		return drawn(g, term[bool]{"Operands.B", func(o *Operands) bool { return o.B }}, compared(g, drawn(g, text, joined), a))
	}
	p, q, depth := g.truth(depth-1), g.truth(g.IntN(depth)), depth-1
	return drawn(g,
		compared(g, g.integer(depth), g.integer(depth)),
		compared(g, g.real(depth), drawn(g, g.real(depth), apply("%s", g.integer(depth), func(a int64) float64 { return float64(a) }))),
		compared(g, g.duration(depth), g.duration(depth)),
		term[bool]{"(" + p.text + " && " + q.text + ")", func(o *Operands) bool { return p.value(o) && q.value(o) }},
		term[bool]{"(" + p.text + " || " + q.text + ")", func(o *Operands) bool { return p.value(o) || q.value(o) }},
		combine("(%s != %s)", p, q, func(p, q bool) bool { return p != q }),
		apply("!%s", p, func(p bool) bool { return !p }),
	)
}

func agreesWithGo[T any](t *testing.T, g terms, draw func(depth int) term[T]) {
	s := newStage(t)
	operands, values := bttask.Access[Operands](s.Plugin), 0
	for range 400 {
		e := draw(1 + g.IntN(3))
		tree := s.compile(bp.Assign("result", bp.Expression(e.text)), bp.Var("result", *new(T)))
		for range 5 {
			o, want, got := g.operands(), "no value", "no value"
			func() {
				defer func() { _ = recover() }()
				want = fmt.Sprint(e.value(&o))
				values++
			}()
			operands.Set(s.agent, o)
			s.MustStart(s.agent, tree)
			if s.Update(s.world); first(s.Result(s.agent)) == bp.Success {
				got = fmt.Sprint(s.variable(s.agent, "result"))
			}
			require.Equal(t, want, got, "%s for %+v", e.text, o)
		}
	}
	assert.Greater(t, values, 1000)
}

func first[A, B any](a A, _ B) A { return a }

func TestTheEvaluatorAgreesWithGo(t *testing.T) {
	g := terms{rand.New(rand.NewPCG(1, 2))}
	agreesWithGo(t, g, g.integer)
	agreesWithGo(t, g, g.real)
	agreesWithGo(t, g, g.duration)
	agreesWithGo(t, g, g.truth)
}

// Whatever compiles can be read without a panic.
func FuzzExpression(f *testing.F) {
	g := terms{rand.New(rand.NewPCG(3, 4))}
	for _, text := range []string{
		g.integer(3).text, g.real(3).text, g.duration(3).text, g.truth(3).text,
		`has(self.Operands.List[1]) && alive(self)`, `cond(now() > 0, Operands, Operands).S`, `twice(Limit.Most)`, `Names[0] + "x"`, `Operands.List == Names`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		defer budget.Start(t, len(text))()
		s := newStage(t)
		bttask.Access[Operands](s.Plugin).Set(s.agent, Operands{I: 1, S: "a", List: []int32{1}})
		bttask.Func1(s.Plugin, "twice", func(x uint8) float32 { return 2 * float32(x) })
		constants := &bp.Constants{Values: map[string]any{"Names": []any{"a", "b"}, "Limit": map[string]any{"Most": 3}, "Nothing": nil}}
		for i, use := range []bp.Node{tell(text), bp.Expr(text), bp.Wait(0).Set("duration", bp.Expression(text)), bp.Switch(bp.Expression(text), bp.Case(1, bp.Idle()))} {
			if tree, err := s.Compile(&bp.Tree{Name: fmt.Sprint(i), Root: use, Constants: []*bp.Constants{constants}}); err == nil {
				s.MustStart(s.agent, tree)
				s.step(1)
			}
		}
	})
}
