package pool

import "time"

// leastShare is the work for which it pays to hand a share to another core.
const leastShare = 15 * time.Microsecond

// leastFrame is the work of all jobs together below which none is shared: moving a small crowd between the cores' caches costs more than it saves.
const leastFrame = 750 * time.Microsecond

// Limit returns how many workers, of the most that there are, a frame with some jobs is worth.
func Limit(most int, first *Gauge, others []Gauge) int {
	nanos := first.nanos * float64(first.units)
	for k := range others {
		nanos += others[k].nanos * float64(others[k].units)
	}
	if Eager || nanos >= float64(leastFrame) {
		return most
	}
	return 1
}

// Eager has every job shared out, however small. It is so under the race detector, which can only see what runs side by side.
var Eager = raceDetector

// Gauge learns what a unit of some job costs, and so how many workers the job is worth.
type Gauge struct {
	nanos float64
	// units are those of the last job that was timed.
	calls, units int
}

// Workers returns how many, up to a limit, should share so many units.
func (g *Gauge) Workers(units, limit int) int {
	if Eager {
		return limit
	}
	return int(max(1, min(g.nanos*float64(units)/float64(leastShare), float64(limit))))
}

// Due reports whether a job that is not shared should be timed. For a small one, reading the clock each time would show.
func (g *Gauge) Due() bool {
	g.calls++
	return g.calls%17 == 1
}

// Note takes the time that all workers together have spent. One that was interrupted does not count for much.
func (g *Gauge) Note(units int, spent time.Duration) {
	if units > 0 {
		nanos := float64(spent) / float64(units)
		if g.calls > 1 {
			nanos = (3*g.nanos + min(nanos, 4*g.nanos+1)) / 4
		}
		g.nanos, g.calls, g.units = nanos, max(g.calls, 2), units
	}
}
