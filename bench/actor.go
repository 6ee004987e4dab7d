package main

// actor is an agent of the two contenders that have a tree of objects for each.
type actor struct {
	position position
	velocity velocity
	random   stream
	shift    shift
	alarmed  bool
	// halting tells go-behaviortree's tasks to give up.
	halting bool
	// load is what makes an actor wide. Unlike an entity's, it never moves.
	load *load
}

type load struct {
	_     [8]cargo[int]
	label label
	gear  *[12]gear[int]
}

// troupe is a set of actors.
type troupe struct {
	ledger
	actors []actor
	// tick runs the trees of a range of actors for a frame.
	tick func(from, to int)
	// rewind makes an actor's tree as new.
	rewind func(agent int)
}

func (t *troupe) init(w workload, agents int) {
	t.workload, t.actors = w, make([]actor, agents)
	for agent := range t.actors {
		t.actors[agent] = actor{velocity: velocityOf(agent), random: streamOf(agent), shift: shiftOf(agent)}
		if w.wide {
			t.actors[agent].load = &load{label: labelOf(agent)}
		}
		if w.game {
			t.actors[agent].load.gear = new([12]gear[int])
		}
	}
}

func (t *troupe) step() { t.stepRange(0, len(t.actors)) }

func (t *troupe) stepRange(from, to int) {
	if t.guarded {
		sense(t.frame, to-from, func(agent int, on bool) { t.actors[from+agent].alarmed = on })
	}
	if place, newcomer := replaced(t.frame, len(t.actors)); t.game && from <= place && place < to {
		t.rewind(place)
		t.actors[place] = actor{velocity: velocityOf(newcomer), random: streamOf(newcomer), load: t.actors[place].load}
	}
	t.tick(from, to)
	t.frame++
}

func (t *troupe) warm(frames int) { t.inBatches(frames, len(t.actors), t.stepRange) }

// inBatches takes a cacheful of agents at a time through some frames. They have
// nothing to do with each other, so that comes to the same in far less time.
func (l *ledger) inBatches(frames, agents int, step func(from, to int)) {
	first := l.frame
	for from := 0; from < agents; from += guardPeriod {
		l.frame = first
		for range frames {
			step(from, min(from+guardPeriod, agents))
		}
	}
}

func (t *troupe) sum() uint64 {
	return t.checksum(len(t.actors), func(agent int) position { return t.actors[agent].position })
}

// job is the state of one task of one actor.
type job struct {
	number int32
	left   int32
	active bool
}

// advance does a frame of the task, or reports that it was done in the last one.
func (j *job) advance(l *ledger, a *actor) (done bool) {
	if !j.active {
		j.active, j.left = true, l.start(int(j.number), a.random.next())
	}
	if j.left == 0 {
		j.active = false
		return true
	}
	a.position.move(&a.velocity)
	j.left--
	return false
}
