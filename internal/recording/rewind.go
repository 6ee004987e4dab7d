package recording

import "slices"

// Mark is a moment that a ring can go back to, for as long as what it holds has led through that moment.
type Mark struct {
	extent
	history *history
	// rewinds is how many there had been.
	rewinds int
}

// extent counts words and frames since the start.
type extent struct{ written, ended int64 }

func (e extent) isBefore(other extent) bool {
	return e.written < other.written || e.ended < other.ended
}

// history lasts while the ring is not restarted and no tree changes.
type history struct {
	rewinds int
	// cuts are the rewinds that no later one has gone back past, oldest first.
	cuts []cut
}

type cut struct {
	to     extent
	rewind int
}

// maxCuts keeps the list from growing. Past it, only marks older than so many rewinds are lost.
const maxCuts = 256

// Mark returns the present moment.
func (r *Ring) Mark() Mark {
	if r.history == nil {
		r.history = &history{cuts: make([]cut, 0, maxCuts)}
	}
	return Mark{r.extent, r.history, r.history.rewinds}
}

// Rewind drops all that was written after a mark. It reports false, and does nothing, if the ring does not lead through that.
func (r *Ring) Rewind(to Mark) bool {
	if to.history == nil || to.history != r.history || r.history.isCutOff(to) || !r.holds(to.ended) {
		return false
	}
	r.history.add(to.extent)
	r.reached = r.furthest()
	r.extent, r.at = to.extent, int(to.written%int64(len(r.words)))
	return true
}

// furthest says how much has been overwritten, which a rewind does not bring back.
func (r *Ring) furthest() extent {
	return extent{max(r.written, r.reached.written), max(r.ended, r.reached.ended)}
}

// isCutOff reports whether a rewind since a mark has gone back past it.
func (h *history) isCutOff(mark Mark) bool {
	return slices.ContainsFunc(h.cuts, func(c cut) bool { return c.rewind > mark.rewinds && c.to.isBefore(mark.extent) })
}

func (h *history) add(to extent) {
	for len(h.cuts) > 0 && !h.cuts[len(h.cuts)-1].to.isBefore(to) {
		h.cuts = h.cuts[:len(h.cuts)-1]
	}
	if len(h.cuts) == maxCuts {
		h.cuts[0].rewind = h.cuts[1].rewind
		h.cuts = slices.Delete(h.cuts, 1, 2)
	}
	h.rewinds++
	h.cuts = append(h.cuts, cut{to, h.rewinds})
}
