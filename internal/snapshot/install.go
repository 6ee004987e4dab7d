package snapshot

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// jobs is what is left to do once agents' memory is in place. Each may call user code, if only a listener.
type jobs []func()

// run goes on after any that panics.
func (j jobs) run(b *engine.Behaviours) {
	b.Run(func() {
		for len(j) > 0 {
			job := j[0]
			j = j[1:]
			job()
		}
	})
}

// placement is a lane whose runner is yet to be given its components.
type placement struct {
	*plan
	*lanePlan
	// number is its place among the agent's lanes. row is the lane's, where sorting finds it at once.
	number, row int
}

// placeAll does so in the order in which the tasks' systems saw them, which restores that.
func placeAll(placements []placement) (j jobs) {
	slices.SortStableFunc(placements, func(a, b placement) int { return cmp.Compare(a.row, b.row) })
	for _, pl := range placements {
		j = append(j, pl.place)
	}
	return j
}

// install writes a plan into the agents' memory, and touches no entity. The agent is
// left due, and its next step schedules its guards and timers again.
func (p *plan) install() (placements []placement) {
	table := p.b.Agents()
	if _, taken := table.Occupant(p.target); taken || p.replaced { // by an agent that was removed
		if !p.Removed {
			*table.StreamOf(p.target) = agents.Stream(p.Random)
		}
		return nil
	}
	a := table.Enrol(p.target)
	*a.Stream() = agents.Stream(p.Random)
	if a.SetLastRun(p.LastRun); p.match == nil {
		a.SetTiming(p.Timing)
		return nil
	}
	m, tree := p.b.Machine(), p.match.tree
	a.Start(tree.Index, tree.Plain(), p.Detached)
	a.SetTiming(p.Timing)
	m.Begin(a)
	defer m.Done()
	lanes := 0
	for c := range p.calls() {
		lanes += len(c.open)
	}
	if lanes > 1 {
		a.SetBranches(make([]agents.Branch, lanes-1))
	}
	placements = p.installCall(a, 0, nil)
	p.installEvents(a)
	if p.b.MovedQuietly(); lanes == 0 {
		return nil
	}
	if p.Result != "" {
		a.Set(agents.Finished)
		a.Root().Result = tree.Adopt(p.Result)
	}
	if p.Detached {
		a.Set(agents.Placed)
		p.b.Store().Claim(storage.Runner{Entity: p.target})
	}
	return placements
}

// installCall fills the machine's context with a number, and the agent's lanes after those that have placements.
func (p *plan) installCall(a agents.Agent, context int32, placements []placement) []placement {
	m := p.b.Machine()
	if p.installMemory(); len(p.open) > 0 && p.Result == "" {
		for _, d := range p.detours() {
			d.Tree = p.match.tree.Index
			a.SetDetours(append(a.Detours(), d))
		}
	}
	for _, l := range p.open {
		p.installLane(a, len(placements), l)
		if placements = append(placements, placement{p, l, len(placements), l.Row}); l.entered() && l.callee != nil {
			callee := m.AddCall(l.at, l.callee.match.tree)
			m.SwitchTo(callee)
			m.Memory().Open(0)
			placements = l.callee.installCall(a, callee, placements)
			m.SwitchTo(context)
		}
	}
	return placements
}

func (p *plan) installMemory() {
	m, tree := p.b.Machine(), p.match.tree
	mem := m.Memory()
	for _, i := range p.inside {
		if n := &tree.Insts[i]; n.Op == program.OpCall && n.Arg != 0 {
			mem.Open(n.Arg)
		}
	}
	for _, v := range p.variables {
		if mem.IsOpen(v.to.Frame) {
			mem.Variable(v.to).Set(v.value)
		}
	}
	for _, saved := range p.Memory {
		i := p.match.now[saved.Node]
		if i == none || !p.staysIn(i) && !tree.Lasts(i) || tree.Is(i, program.HasState) {
			continue
		}
		n := &tree.Insts[i]
		for word := range min(tree.Words(i), len(saved.Words)) {
			*mem.Word(n, word) = saved.Words[word]
		}
		if tree.Is(i, program.NamesNode) {
			*mem.Word(n, program.LastState) = int64(p.match.state(i, *mem.Word(n, program.LastState)))
		}
		if tree.Marks(i) != program.NoMarks {
			mem.SetMarks(i, p.marks(saved.Node, saved.Marks))
		}
		if n.Op == program.OpCooldown && !p.isInside(i) {
			m.CoolDown(i, program.Running)
		}
	}
	for _, state := range p.states {
		if value.At(state.value.Type(), mem.State(state.to)).Set(state.value); tree.Is(state.to, program.Holds) {
			*mem.Word(&tree.Insts[state.to], program.Held) = 1
		}
	}
	for _, saved := range p.Memory {
		if i := p.match.now[saved.Node]; saved.Left && p.staysIn(i) && tree.Insts[i].Op == program.OpScope {
			*mem.Word(&tree.Insts[i], program.Held) = 0
		}
	}
	for _, l := range p.open {
		m.NoteStates(l.at)
	}
	for _, i := range p.adopted {
		m.Prime(i)
	}
	for _, i := range p.inside {
		if tree.Insts[i].Op == program.OpParallel {
			m.Tally(i) // an edit may have removed the children that it waited for
		}
	}
}

func (p *plan) installLane(a agents.Agent, number int, l *lanePlan) {
	tree, to := p.match.tree, a.Lane(number)
	if to.Node = l.at; l.entered() {
		to.Run, to.Result = l.Run, program.Running
	}
	if number > 0 {
		branch := &a.Branches()[number-1]
		branch.Depth, branch.Tree = l.depth, tree.Index
	}
	if !tree.Plain() {
		to.Frame = p.b.Machine().Memory().Handle(tree.Sites[l.at].Frame)
	}
	if l.entered() && l.task != nil {
		p.installTask(a, to, l)
	}
	// A runner that is lost stays claimed, so that Reap finds it missing as it would have.
	if (p.isReload || l.Lost && l.reusable) && !l.Entity.IsZero() {
		if p.isReload && l.task != nil && l.Task != nil {
			*to.Task = l.task.Task
		}
		if a.IsOwnRunner(to) {
			a.Set(agents.Placed)
		} else {
			to.Runner = l.Entity
		}
		p.b.Store().Claim(a.Runner(to))
	}
}

func (p *plan) installTask(a agents.Agent, to agents.Lane, l *lanePlan) {
	tree, table := p.match.tree, p.b.Agents()
	if l.Ticket {
		a.GiveTicket(to, l.Stamp)
	}
	if pool := tree.StartedPool(l.at); pool != nil && !l.Stopped {
		to.Started = table.Alloc(pool)
		if started := cmp.Or(l.started, l.data); started.IsValid() {
			value.At(l.task.Type, table.Block(to.Started)).Set(value.Clone(started))
		}
	}
	if l.Ended != nil {
		to.Result = tree.ResultOf(*l.Ended)
		a.Report()
	}
	if l.Posted != nil {
		result := engine.AsyncResult{Agent: p.target, Run: l.Run, Outcome: l.task.OutcomeOf(l.Posted.Outcome)}
		if l.outputs.IsValid() {
			result.Outputs = l.outputs.Interface()
		}
		p.b.Post(result)
	}
}

// place has the engine give a runner exactly the components that its lane calls for.
func (pl placement) place() {
	b, l := pl.b, pl.lanePlan
	a, found := b.Agents().Find(pl.target)
	if !found || !a.Is(agents.Started) {
		return // a listener has panicked for it
	}
	to, alive := a.Lane(pl.number), b.Store().Alive(pl.target)
	b.Machine().Attend(a)
	if a.IsOwnRunner(to) && alive && (!l.Lost || !l.reusable) || !a.IsOwnRunner(to) && !l.Lost {
		b.Place(a, to, l.restoration(pl.isReload))
	}
	if pl.number == 0 && pl.Detached && b.Store().Alive(pl.target) {
		b.Store().Detach(pl.target)
	}
	b.Machine().Done()
}

func (l *lanePlan) restoration(inPlace bool) *engine.Restoration {
	r := &engine.Restoration{Lacks: !l.data.IsValid()}
	if l.reusable && !inPlace {
		r.Entity = l.Entity
	}
	if l.kept {
		r.Signal = (*components.TaskTransition)(l.Signal)
	}
	if !inPlace {
		r.Fill = func(task unsafe.Pointer) { reflect.NewAt(l.task.Type, task).Elem().Set(l.data) }
	}
	return r
}
