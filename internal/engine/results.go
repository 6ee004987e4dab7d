package engine

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Deliver puts the results that were reported through a view in their cursors. Only the first of a run counts.
func (b *Behaviours) Deliver(view *exec.View) { b.announce(b.record(b.table, view.TakeReports())) }

func (w *Worker) deliver(view *exec.View) {
	if w.aside == nil {
		w.b.Deliver(view)
	} else {
		w.reports = append(w.reports, w.b.record(&w.table, view.TakeReports())...)
	}
}

// record is the part of a delivery that touches only the lanes of the runs. It returns the reports that count.
func (b *Behaviours) record(table *agents.Table, reports []exec.Report) []exec.Report {
	count := 0
	if len(reports) > 1 {
		table.ReadAhead(&reports[0].TaskTree, unsafe.Sizeof(reports[0]), len(reports))
	}
	for i := range reports {
		report := &reports[i]
		if a, lane, found := table.FindRun(&report.TaskTree); found && (lane.Result == program.Running || report.Ticket) {
			if report.Task = *lane.Task; !report.Ticket {
				lane.Result = b.resultOf(a, lane, report.Outcome)
			}
			reports[count] = *report
			count++
		}
	}
	return reports[:count]
}

func (b *Behaviours) announce(reports []exec.Report) {
	for i := range reports {
		if report := &reports[i]; !report.Ticket {
			b.hasEnded[report.Task] = true
			b.table.Report(report.Agent.ID())
		} else if a, lane, found := b.table.FindRun(&report.TaskTree); found {
			a.GiveTicket(lane, report.Stamp)
		}
	}
}

// End is [Behaviours.Deliver] for the task of a runner, if it has one.
func (b *Behaviours) End(runner agents.Entity, outcome blueprint.Outcome) {
	if !b.store.Exists(runner) || b.store.CursorOn(runner) == nil {
		return
	}
	a, lane, found := b.table.FindRun(b.store.CursorOn(runner))
	if !found || lane.Result != program.Running || a.Runner(lane).Entity != runner || *lane.Task == 0 {
		return
	}
	if task := b.tasks[*lane.Task-1]; !task.Declares(outcome) {
		panic("bttask: " + task.Undeclared(outcome))
	}
	b.end(a, lane, components.CodeOf(outcome))
}

func (b *Behaviours) end(a agents.Agent, lane agents.Lane, outcome components.Code) {
	lane.Result, b.hasEnded[*lane.Task] = b.resultOf(a, lane, outcome), true
	a.Report()
	a.NoteResult()
}

func (b *Behaviours) resultOf(a agents.Agent, lane agents.Lane, outcome components.Code) program.Result {
	if outcome <= components.Failure {
		return program.Success + program.Result(outcome)
	}
	return b.TreeOf(a, lane).ResultOf(outcome)
}

// TakeSignal puts the result of a TaskTransition in its lane's cursor, and reports whether it is for that run.
func (b *Behaviours) TakeSignal(a agents.Agent, lane agents.Lane, signal *components.TaskTransition) bool {
	tree := b.TreeOf(a, lane)
	if !b.IsOnTask(a, lane) || lane.Result == program.Starting || signal.Run != 0 && signal.Run != lane.Run {
		return false
	}
	if !lane.Result.Ended() {
		a.NoteResult()
	}
	lane.Result = tree.ResultOf(signal.Outcome)
	a.Wake()
	return true
}

// SignalAll gives a TaskTransition to each runner whose cursor holds a result. It goes backwards:
// Transition then takes the rows off the end of their new archetypes, which spares arche a swap.
func (b *Behaviours) SignalAll() {
	for a, found := b.table.NextUnsignalled(b.store); found; a, found = b.table.NextUnsignalled(b.store) {
		branches := a.Branches()
		for k := len(branches) - 1; k >= 0; k-- {
			if branches[k].Result.Ended() {
				b.signal(a, branches[k].Lane())
			}
		}
		if branches == nil {
			b.signal(a, a.Root())
		}
	}
	clear(b.hasEnded[:len(b.tasks)+1])
}

func (b *Behaviours) signal(a agents.Agent, lane agents.Lane) {
	if lane.Result.Ended() && lane.Result != program.Undeclared && *lane.Task != 0 {
		b.store.Signal(a.Runner(lane).Entity, components.TaskTransition{Outcome: b.TreeOf(a, lane).Code(lane.Result), Run: lane.Run})
	}
}

// AsyncResult is one that came by ticket.
type AsyncResult struct {
	Agent      agents.Entity
	Run, Stamp uint32
	Outcome    blueprint.Outcome
	// Outputs is nil or a value of the task's type.
	Outputs any
}

// ticketQueue is the one part of the resource that other goroutines touch.
type ticketQueue struct {
	mutex   sync.Mutex
	results []AsyncResult
	// taken belongs to the game's goroutine. It keeps what is left after a panic.
	taken []AsyncResult
	// nodes holds those of each run of the agents with many lanes, for one delivery.
	nodes map[agents.Entity]map[uint32]program.Index
}

// nodeOf saves searching all the lanes for each ticket. It returns None if they are to be searched.
func (q *ticketQueue) nodeOf(a agents.Agent, run uint32) program.Index {
	if a.Lanes() <= 32 {
		return program.None
	}
	if q.nodes[a.Entity()] == nil {
		nodes := map[uint32]program.Index{}
		for k := range a.Lanes() {
			if lane := a.Lane(k); lane.GaveTicket() {
				nodes[lane.Run] = lane.Node
			}
		}
		q.nodes[a.Entity()] = nodes
	}
	if node, found := q.nodes[a.Entity()][run]; found {
		return node
	}
	return program.None
}

func (q *ticketQueue) take(list []AsyncResult) []AsyncResult {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	list = append(list, q.results...)
	clear(q.results)
	q.results = q.results[:0]
	return list
}

// Post queues a result, from any goroutine.
func (b *Behaviours) Post(result AsyncResult) {
	b.tickets.mutex.Lock()
	defer b.tickets.mutex.Unlock()
	b.tickets.results = append(b.tickets.results, result)
}

// Posted returns a copy of the queue.
func (b *Behaviours) Posted() []AsyncResult {
	b.tickets.mutex.Lock()
	defer b.tickets.mutex.Unlock()
	return slices.Concat(b.tickets.taken, b.tickets.results)
}

// DeliverPosted puts the queued results in their cursors. One for a run that is over is dropped.
func (b *Behaviours) DeliverPosted() {
	q, done := &b.tickets, 0
	if q.taken = q.take(q.taken); len(q.taken) == 0 {
		return
	}
	clear(q.nodes)
	defer func() { q.taken = slices.Delete(q.taken, 0, done) }()
	for _, result := range q.taken {
		done++
		b.deliverPosted(result)
	}
}

func (b *Behaviours) deliverPosted(result AsyncResult) {
	a, found := b.table.Find(result.Agent)
	if !found || !a.Is(agents.Started) {
		return
	}
	lane, found := a.LaneOf(result.Run, b.tickets.nodeOf(a, result.Run))
	tree := b.TreeOf(a, lane)
	if !found || lane.Result != program.Running || !b.IsOnTask(a, lane) || !lane.Accepts(result.Stamp) {
		return
	}
	runner := a.Runner(lane)
	if signal := b.store.SignalOn(runner.Entity); signal != nil && b.TakeSignal(a, lane, signal) {
		return
	}
	leaf := tree.Leaf(lane.Node)
	if !leaf.Declares(result.Outcome) {
		panic(Blame(leaf.Undeclared(result.Outcome), tree.Path(lane.Node), a.Entity()))
	}
	if data := b.store.TaskOn(runner); result.Outputs != nil && data != nil {
		if err := copyOutputs(tree, lane.Node, value.At(leaf.Type, data), reflect.ValueOf(result.Outputs)); err != nil {
			panic(Blame(err, tree.Path(lane.Node), a.Entity()))
		}
	}
	b.end(a, lane, components.CodeOf(result.Outcome))
}

// copyOutputs refuses what would be lost: a value for a key that only feeds the task, or for a task with no output at all.
func copyOutputs(tree *exec.Tree, node program.Index, task, outputs reflect.Value) error {
	leaf := tree.Leaf(node)
	if outputs.Type() != leaf.Type {
		return fmt.Errorf("a ticket was finished with outputs of type %v, but the task is a %v", outputs.Type(), leaf.Type)
	}
	hasOutputs := slices.ContainsFunc(leaf.Fields, func(f value.Field) bool { return f.Output })
	for port, f := range leaf.Fields {
		given := outputs.Field(f.Index)
		if !f.Output && (!hasOutputs || tree.Operand(node, port).IsKey()) && !given.IsZero() && !reflect.DeepEqual(given.Interface(), task.Field(f.Index).Interface()) {
			return fmt.Errorf(`a ticket of task %q was finished with a value for port %q, which is no output; tag it bt:"%[2]s,out"`, leaf.Name, f.Name)
		}
	}
	for _, f := range leaf.Fields {
		if f.Output {
			task.Field(f.Index).Set(outputs.Field(f.Index))
		}
	}
	return nil
}
