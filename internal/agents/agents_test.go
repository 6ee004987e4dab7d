package agents

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// The random games have no node so wide, no crowd so sparse and no frame so large as these.

func TestRemainingFindsTheChildrenThatAListWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, children := range []int{1, 64, 65, 1024, 1025, 3000} {
		bits, left := make(Bits, program.BitWords(children)), random.Perm(children)
		slices.Sort(left)
		for len(left) > 0 {
			var remaining Remaining
			remaining.Count(bits, children)
			for k := 0; k < 100 && len(left) > 0; k++ {
				n := random.IntN(len(left))
				require.Equal(t, [2]int{len(left), left[n]}, [2]int{remaining.Left, remaining.Nth(n)})
				remaining.Add(left[n])
				left = slices.Delete(left, n, n+1)
			}
		}
	}
}

func TestEndsAreCountedAtAnyWidth(t *testing.T) {
	for _, children := range []int{3, 63, 66, 30_000} {
		ends := make(Ends, program.EndWords(children))
		for place := range children {
			ends.Add(place, place%3 == 0)
		}
		ended, failed := ends.Count()
		assert.EqualValues(t, [2]int64{int64(children), int64(children / 3)}, [2]int64{ended, failed})
	}
}

func TestBlocksAreApartAndComeBackZero(t *testing.T) {
	table := New(0, PerSecond(1))
	for _, of := range []reflect.Type{reflect.TypeFor[[3]int](), reflect.TypeFor[[pageBytes]int](), reflect.TypeFor[struct {
		N    int
		Text string
	}]()} {
		for round := range 3 {
			blocks := make([]Handle, 1<<20/int(of.Size()))
			for i := range blocks {
				blocks[i] = table.Alloc(table.Pool(of))
				require.Zero(t, *(*int)(table.Block(blocks[i])))
				*(*int)(table.Block(blocks[i])) = i + 1
			}
			for i, block := range blocks {
				require.Equal(t, i+1, *(*int)(table.Block(block)))
				table.Free(block)
			}
			if assert.Zero(t, table.Blocks()); round == 1 {
				table.Trim()
			}
		}
	}
	assert.Less(t, len(table.arena.bases), 200, "pages are used again")
}

func TestAlarmsRingOnceAndInTheOrderOfIDs(t *testing.T) {
	table := New(0, PerSecond(1))
	for id, deadline := range map[uint32]time.Duration{1: 2, 63: 1, 64: 1, 511: Never, 512: 2, 1_000_000: 1} {
		a := table.Enrol(storage.EntityOf(id, 0))
		a.SetAlarm(5)
		a.SetAlarm(deadline)
	}
	for _, want := range [][]uint32{nil, {63, 64, 1_000_000}, {1, 512}, nil, nil, nil, nil} {
		table.Ring()
		var rung []uint32
		for thinkers := table.Thinkers(new(storage.Store), Span{To: table.Words()}); thinkers.More(); {
			rung = append(rung, thinkers.Next().Entity().ID())
		}
		assert.Equal(t, want, rung)
		table.Clock().Begin(1)
		table.Clock().Tick()
	}
}
