package store

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAlarmsRingInOrderAndKeepTheEarliestOfEachID(t *testing.T) {
	var alarms Alarms
	model, random := map[uint32]time.Duration{}, rand.New(rand.NewPCG(1, 2))
	for now := range time.Duration(2000) {
		for range 4 {
			id, at := random.Uint32N(1500), now+time.Duration(random.IntN(200))
			alarms.NoLaterThan(id, at)
			if old, isSet := model[id]; !isSet || at < old {
				model[id] = at
			}
		}
		cancelled := random.Uint32N(3000)
		alarms.Cancel(cancelled)
		delete(model, cancelled)

		for id, rings := alarms.Pop(now); rings; id, rings = alarms.Pop(now) {
			require.Equal(t, now, model[id])
			delete(model, id)
		}
		require.NotContains(t, slices.Collect(maps.Values(model)), now)
		require.Equal(t, len(model), alarms.Len())
	}
}

func TestBitmap(t *testing.T) {
	var b Bitmap
	for _, id := range []uint32{0, 63, 64, 200} {
		b.Add(id)
	}
	b.Remove(0)
	b.Remove(9999)
	for id := range uint32(300) {
		assert.Equal(t, id == 63 || id == 64 || id == 200, b.Has(id), id)
	}
	assert.EqualValues(t, 200, Lowest(3, b.Word(3)))
	assert.Zero(t, b.Word(99))
}

func TestPagedElementsNeverMoveAndGapsCostNothing(t *testing.T) {
	var p Paged[int]
	first := p.At(1)
	*first, *p.At(100 * pageSize) = 1, 2
	assert.Same(t, first, p.Find(1))
	assert.Nil(t, p.Find(pageSize))
	assert.Nil(t, p.Find(101*pageSize))
	assert.Len(t, slices.Collect(p.All()), 2*pageSize)
}

func TestRowsAreApartAndComeBackAsZero(t *testing.T) {
	for _, size := range []int{1, 100, pageBytes} {
		rowType := reflect.ArrayOf(size, reflect.TypeFor[uint32]())
		rows := NewRows(rowType)
		row := func(i uint32) reflect.Value { return reflect.NewAt(rowType, rows.At(i)).Elem() }
		count := uint32(pageBytes/size + 2)
		for i := range count {
			require.Equal(t, i, rows.New())
			row(i).Index(0).SetUint(uint64(i))
			row(i).Index(size - 1).SetUint(uint64(i))
		}
		for i := range count {
			require.EqualValues(t, i, row(i).Index(0).Uint())
			require.EqualValues(t, i, row(i).Index(size-1).Uint())
		}
		rows.Free(1)
		assert.EqualValues(t, count-1, rows.Len())
		assert.EqualValues(t, 1, rows.New())
		assert.True(t, row(1).IsZero())
	}
}
