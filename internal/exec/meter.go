package exec

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
)

// Meter adds up the time of some calls, which may be on several goroutines.
type Meter struct{ calls, time atomic.Int64 }

// epoch lets a reading take only the monotonic clock, which halves its cost.
var epoch = time.Now()

// Start returns the time to give to [Meter.Stop].
func (*Meter) Start() time.Duration { return time.Since(epoch) }

// Stop counts a call.
func (m *Meter) Stop(start time.Duration) {
	m.time.Add(int64(time.Since(epoch) - start))
	m.calls.Add(1)
}

// Read returns the sums so far.
func (m *Meter) Read() (calls int64, spent time.Duration) {
	return m.calls.Load(), time.Duration(m.time.Load())
}

// Measure wraps all of a leaf's functions, so that one which is not measured costs nothing. Trees see that after [Tree.Relink].
func (l *Leaf) Measure(m *Meter) (undo func()) {
	call, start, stop, score, control, system := l.Call, l.Start, l.Stop, l.Score, l.Control, l.System
	if call != nil {
		l.Call = func(v *View, data unsafe.Pointer) bool {
			defer m.Stop(m.Start())
			return call(v, data)
		}
	}
	if start != nil {
		l.Start = func(v *View, data unsafe.Pointer) {
			defer m.Stop(m.Start())
			start(v, data)
		}
	}
	if stop != nil {
		l.Stop = func(v *View, data unsafe.Pointer, end End) {
			defer m.Stop(m.Start())
			stop(v, data, end)
		}
	}
	if score != nil {
		l.Score = func(v *View, data unsafe.Pointer) float64 {
			defer m.Stop(m.Start())
			return score(v, data)
		}
	}
	if control != nil {
		l.Control = func(v *View, data unsafe.Pointer, turn Turn) (int, blueprint.Outcome) {
			defer m.Stop(m.Start())
			return control(v, data, turn)
		}
	}
	if system != nil {
		l.System = func(worker int) {
			defer m.Stop(m.Start())
			system(worker)
		}
	}
	return func() {
		l.Call, l.Start, l.Stop, l.Score, l.Control, l.System = call, start, stop, score, control, system
	}
}

// Relink takes up the functions that the tree's leaves have now.
func (t *Tree) Relink() {
	for i := range t.links {
		if link := &t.links[i]; link.leaf != nil {
			link.call, link.start = link.leaf.Call, link.leaf.Start
		}
	}
}
