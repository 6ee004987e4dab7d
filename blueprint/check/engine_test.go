package check_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/check"
	"github.com/archebt/arche-bt/bttask"
)

func randomNode(r *rand.Rand, depth int) bp.Node {
	const frame = time.Second / 60
	leaves := []bp.Node{
		work, work, sees, bp.Succeed(), bp.Fail(), bp.Idle(), bp.Wait(frame), bp.Assign("Absent.N", 1),
		bp.Expr("n > 0"), bp.Assign("n", bp.Expression("(n + 1) % 3")), bp.Assign("n", bp.Expression("1 % n")), bp.Raise("go"), bp.Event("go"), bp.Run("job"),
	}
	if depth == 0 || r.IntN(4) == 0 {
		return leaves[r.IntN(len(leaves))]
	}
	a, b, c := randomNode(r, depth-1), randomNode(r, depth-1), randomNode(r, depth-1)
	nodes := []bp.Node{
		bp.Sequence(a, b, c), bp.Selector(a, b, c), bp.ResumingSequence(a, b), bp.ReactiveSequence(a, b), bp.ReactiveSelector(a, b),
		bp.If(a, b, c), bp.While(sees, a), bp.Parallel(a, b), bp.Race(a, b), bp.ParallelAny(a, b).Join(), bp.Random(a, b),
		bp.ShuffledSelector(a, b), bp.Invert(a), bp.ForceSuccess(a), bp.Forever(a), bp.Repeat(r.IntN(4)-1, a), bp.Retry(r.IntN(4)-1, a),
		bp.UntilFailure(a, b), bp.UntilSuccess(a, b), bp.Timeout(3*frame, a), bp.Cooldown(frame, a), bp.Delay(frame, a),
		bp.Limit(r.IntN(3), a).Set("then", "last"), bp.Uninterruptible(a),
		bp.Switch(bp.Key("n"), bp.Case(0, a), bp.Case(r.IntN(2), b)), bp.Switch(bp.Key("Absent.N"), bp.Case(0, a), b), bp.Switch(bp.Key("n"), bp.Case(1, a), b).Reactive(),
		bp.ForEach(make([]int, r.IntN(3)), "n", a), bp.Cooldown(frame, a).OnSuccess().SharedBy("Absent.At"), bp.Limit(1, a).SharedBy("n"),
		bp.Utility(bp.Scored(bp.Expr("1 / n"), a), bp.Scored(bp.Expr("Absent.N"), b)).Margin(0),
		bp.Machine(bp.State("a", a, bp.On(bp.Failure, "z"), bp.On(bp.AnyOutcome, "a"), bp.On(bp.Success, "z")), bp.Final("z", bp.Success)).History(),
		bp.Machine(bp.State("a", a, bp.On(bp.AnyOutcome, "z")), bp.State("b", b, bp.On(bp.AnyOutcome, "z")), bp.Final("z", bp.Success)),
	}
	return nodes[r.IntN(len(nodes))]
}

func TestTheEngineNeverEntersWhatIsUnreachable(t *testing.T) {
	type Work struct{}
	type Absent struct {
		N  int
		At time.Duration
	}
	r, warned := rand.New(rand.NewPCG(1, 1)), 0
	for range 1500 {
		world := ecs.NewWorld()
		ai := bttask.New(&world, bttask.Rate(60))
		bttask.Access[Absent](ai)
		bttask.Condition(ai, "Sees", func(bttask.Run) bool { return r.IntN(3) > 0 })
		bttask.Task(ai, "Work", func(tasks bttask.Running[Work]) {
			for run := range tasks.All() {
				[]func(){run.Succeed, run.Fail, func() {}}[r.IntN(3)]()
			}
		})
		source := bp.NewTree("t", bp.Forever(randomNode(r, 3)), bp.Var("n", 0), bp.Var("job", "job"))
		ai.MustCompile(bp.NewTree("job", bp.Selector(sees, work)))
		tree, err := ai.Compile(source)
		require.NoError(t, err)
		entered := map[string]bool{}
		ai.Observe(ecs.Entity{}, func(step bttask.Step) { entered[step.Node] = true })
		ai.MustStart(world.NewEntity(), tree)
		for range 60 {
			ai.Update(&world)
		}
		require.True(t, entered["root.0"])
		for _, problem := range check.Tree(source, ai.Catalogue()) {
			if strings.HasPrefix(problem.Message, "unreachable") {
				warned++
				require.False(t, entered[problem.Node], "%v\n%v", problem, source)
			}
		}
	}
	assert.Greater(t, warned, 500)
}
