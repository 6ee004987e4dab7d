package inspector

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
)

func TestTreesShareAKeyOnlyIfTheirNodesMeanTheSame(t *testing.T) {
	nap := func(d time.Duration) bp.Node { return bp.Call(bp.NewTree("nap", bp.Wait(d))) }
	key := func(children ...bp.Node) string { return keyOf(bp.NewTree("day", bp.Sequence(children...))) }
	keys := map[string]bool{}
	for _, children := range [][]bp.Node{
		{nap(1), bp.Idle()}, {nap(2), bp.Idle()}, {bp.Idle(), nap(1)}, {nap(1), bp.Idle().WithID("rest")},
		{bp.Sequence(nap(1)), bp.Idle()}, {bp.Sequence(nap(1), bp.Idle())},
	} {
		assert.False(t, keys[key(children...)], children)
		keys[key(children...)] = true
	}
	shared, noted := nap(1), nap(1)
	noted.Note = "a note"
	assert.Equal(t, key(shared, shared), key(nap(1), noted))
}
