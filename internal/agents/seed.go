package agents

// Seeded reports whether the seed has been settled since the table was cleared, as by a load.
func (t *Table) Seeded() bool { return t.seeded }

// SetSeed settles the seed, and starts the streams from it: all of them, or those that are where the old one started them.
func (t *Table) SetSeed(seed uint64, all bool) {
	restart := func(entity Entity, stream *Stream) {
		if all || *stream == firstDraw(t.seed, entity) {
			*stream = firstDraw(seed, entity)
		}
	}
	for a := range t.All(0) {
		restart(a.entity, a.Stream())
	}
	for entity, stream := range t.early {
		restart(entity, stream)
	}
	t.SetOrigin(seed, t.firstRun)
}

// OrderSeed returns the seed for this frame's random order of the runs of a task, or without a name for that of the steps.
// It goes by the name, since a game that loads a save may have registered its tasks in another order.
func (t *Table) OrderSeed(task string) uint64 {
	seed := Digest(Digest(0, t.seed), uint64(t.clock.now.Frame))
	for _, letter := range task {
		seed = Digest(seed, uint64(letter))
	}
	return seed
}
