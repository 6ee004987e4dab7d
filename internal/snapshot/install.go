package snapshot

import (
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/program"
)

// install makes a plan real, and calls no user code. The agent is left due,
// and its next step schedules its guards and timers again.
func (p *plan) install(m *engine.Mind) {
	b := p.b
	a := b.Agents.At(p.target.ID())
	switch {
	case !p.Removed:
		p.installPace(b.Enrol(p.target))
	case p.Replaced || !a.Entity.IsZero():
		a = &engine.Agent{Entity: p.target}
	default:
		a.Entity = p.target
	}
	if p.match == nil {
		return
	}
	paceIsNew := a.Flags & engine.PaceIsNew
	b.Start(a, p.match.tree, p.Detached)
	a.Flags = a.Flags&^engine.PaceIsNew | paceIsNew
	m.Attend(a)
	p.installMemory(m)
	b.Probes.Stale = true

	var root ecs.Entity
	for i, s := range p.seats {
		runner := p.installSeat(m, s)
		if i == 0 {
			root, a.Flags = runner, a.Flags|engine.Seated
		}
		if stations := m.Tree.Stations(a); stations != nil && s.at != none {
			stations[m.Tree.Nodes[s.at].Lane] = s.station(runner)
		}
	}
	if p.Detached && len(p.seats) > 0 {
		b.Expected.Anchors++
	}
	if b.Find(p.target) != a {
		b.Departed = append(b.Departed, engine.Remains{Agent: *a, Root: root})
		return
	}
	if p.Detached && len(p.seats) > 0 {
		if b.Extra(a).Root = root; !p.Removed {
			p.arrange(a.Entity, map[ecs.ID]bool{b.IDs.Detached: true})
		}
	}
	if p.Result != "" && len(p.seats) > 0 {
		a.Flags |= engine.Ended
		b.Extra(a).Result = p.Result
	}
	for _, name := range p.Events {
		if bit := slices.Index(m.Tree.Events, name); bit >= 0 {
			b.Extra(a).Events |= 1 << bit
		}
	}
}

func (p *plan) installPace(a *engine.Agent) {
	b, id := p.b, a.Entity.ID()
	b.Forget(a)
	*a = engine.Agent{Entity: p.target, Random: p.Random}
	if lag := b.Clock.Now - p.Time; lag != 0 {
		b.Extra(a).Lag = lag
	}
	if p.Pace != nil {
		extra := b.Extra(a)
		extra.Pace, extra.Through, extra.Delta = p.Pace.Frames, p.Pace.Through, p.Pace.Delta
		if b.Paced.Add(id); p.Pace.Resting {
			b.Resting.Add(id)
		}
		if p.Pace.New {
			a.Flags |= engine.PaceIsNew
		}
	}
	if p.Paused {
		b.Pause(a)
	}
}

func (p *plan) installMemory(m *engine.Mind) {
	tree := m.Tree
	for v, saved := range p.variables {
		if place := tree.Variable(m.Memory, v); saved.IsValid() {
			place.Set(saved)
		} else {
			place.SetZero() // JSON's null
		}
	}
	for i, data := range p.data {
		value.At(data.Type(), m.Data(i)).Set(data)
	}
	for id, remembered := range p.Memory {
		old := p.match.byID[id]
		i := p.match.now[old]
		if i == none {
			continue
		}
		n := &tree.Nodes[i]
		for word := range min(tree.WordsOf(i), int32(len(remembered.Words))) {
			*m.Word(n.Memory + word) = remembered.Words[word]
		}
		if n.Mark >= 0 && p.match.keepsMark(old, n.Parent) {
			*m.Word(n.Mark) = remembered.Mark
		}
		if _, holds := p.data[i]; n.Op == program.OpScope && !holds {
			*m.Word(n.Memory + program.Held) = 0
		}
		if n.Op == program.OpCooldown && !p.inside[i] && *m.Word(n.Memory + program.Held) != 0 {
			m.CoolDown(n)
		}
	}
	for _, i := range p.adopted {
		m.Prime(&tree.Nodes[i])
	}
}

// installSeat gives a runner exactly the components that its seat calls for.
func (p *plan) installSeat(m *engine.Mind, s *seat) ecs.Entity {
	b, entity := p.b, s.Entity
	isAgent := s == p.seats[0] && !p.Detached
	switch {
	case isAgent:
		entity = p.target
	case s.at == none:
		if s.reusable && b.World.Alive(entity) {
			b.Moves.RemoveEntity(entity)
		}
		return ecs.Entity{}
	case !s.reusable:
		if entity = b.World.NewEntity(); s.Lost {
			b.Moves.RemoveEntity(entity)
		}
	}
	// Reap notices a lost runner by its absence from this count.
	if b.Expected.Anchors++; s.Lost {
		return entity
	}
	hasTask, hasResult := s.kept && s.data.IsValid(), p.Result != "" && s == p.seats[0]
	wanted := map[ecs.ID]bool{
		b.IDs.Tree: true, b.IDs.Branch: !isAgent, b.IDs.Transition: s.kept && s.Signal != nil, b.IDs.Result: hasResult,
	}
	if s.task != nil {
		wanted[s.task.ID] = hasTask
	}
	p.arrange(entity, wanted)

	cursor := components.TaskTree{Agent: p.target, Tree: m.Tree.Index, Node: uint16(s.at)}
	if s.kept {
		cursor.Run = s.Run
	}
	*b.CursorOf(entity) = cursor
	if hasResult {
		(*components.TreeResult)(b.World.Get(entity, b.IDs.Result)).Outcome = components.CodeOf(p.Result)
	}
	if wanted[b.IDs.Transition] {
		*(*components.TaskTransition)(b.World.Get(entity, b.IDs.Transition)) = components.TaskTransition(*s.Signal)
	}
	if hasTask {
		value.At(s.task.Type, b.World.Get(entity, s.task.ID)).Set(s.data)
		if b.Expected.Tasks++; isAgent {
			m.Agent.Flags |= engine.HasTask
		}
	}
	if s.kept && s.Report != nil && s.task != nil {
		p.report(s)
	}
	return entity
}

func (s *seat) station(runner ecs.Entity) engine.Station {
	station := engine.Station{Runner: runner, Node: uint16(s.at), Disturbed: s.Lost}
	if s.kept {
		station.Run, station.Disturbed = s.Run, s.Lost || s.task != nil && !s.data.IsValid()
	}
	return station
}

func (p *plan) report(s *seat) {
	letter := engine.Letter{Result: engine.Result{Agent: p.target, Run: s.Run, Outcome: s.Report.Outcome}}
	if !s.Report.ByTicket {
		p.b.Reported = append(p.b.Reported, letter.Result)
		return
	}
	if s.outputs.IsValid() {
		letter.Outputs = s.outputs.Interface()
	}
	p.b.Inbox.Post(letter)
}

// arrange adds and removes components in one move, so that the entity has those that are wanted.
func (p *plan) arrange(entity ecs.Entity, wanted map[ecs.ID]bool) {
	var add, remove []ecs.ID
	for id, want := range wanted {
		if has := p.b.World.Has(entity, id); want && !has {
			add = append(add, id)
		} else if has && !want {
			remove = append(remove, id)
		}
	}
	p.b.Moves.Exchange(entity, add, remove)
}
