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
	cargo [8]cargo[int]
	label label
}

// troupe is a set of actors.
type troupe struct {
	ledger
	actors []actor
}

func (t *troupe) init(w workload, agents int) {
	t.workload, t.actors = w, make([]actor, agents)
	for agent := range t.actors {
		t.actors[agent] = actor{velocity: velocityOf(agent), random: streamOf(agent), shift: shiftOf(agent)}
		if w.wide {
			t.actors[agent].load = &load{label: labelOf(agent)}
		}
	}
}

func (t *troupe) senseAlarms() {
	if t.guarded {
		sense(t.frame, len(t.actors), func(agent int, on bool) { t.actors[agent].alarmed = on })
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
