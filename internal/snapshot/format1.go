package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot/internal/wire"
)

// Format 1 names nodes by ID, keeps a mark with each child, and has one counter for all runs.

type file1 struct {
	Format int
	Serial uint32
	World  *world
	Trees  []struct {
		Name      string
		Nodes     []struct{ ID, Kind, Name, Parent string }
		Variables map[string]string
	}
	Agents []agent1
	Raised []event
}

type agent1 struct {
	Entity            agents.Entity
	Removed, Replaced bool
	Random            uint64 `json:",string"`
	Time              time.Duration
	Paused            bool
	Pace              *struct {
		agents.Pace
		Delta float64
	}
	Tree     string
	Detached bool
	Result   blueprint.Outcome
	Runners  []runner1
	Memory   map[string]struct {
		Words []int64
		Mark  int64 `json:",string"`
		Data  plainJSON
	}
	Variables map[string]plainJSON
	Events    []string
}

type runner1 struct {
	Entity agents.Entity
	Node   string
	Run    uint32
	// Lost: Node is just the top of its lane.
	Lost   bool
	Task   plainJSON
	Signal *signal
	Report *struct {
		Outcome  components.Code
		ByTicket bool
		Outputs  plainJSON
	}
}

// numbers holds the index of each node and variable of a tree, by ID.
type numbers struct{ nodes, variables map[string]int }

func (r *reader) readFormat1(rest, list []byte) error {
	var old file1
	if err := strictly(rest).Decode(&old); err != nil {
		return corrupt(err)
	}
	if r.file.World, r.file.Raised = old.World, old.Raised; old.World != nil {
		old.World.Serial = old.Serial
	}
	trees := map[string]numbers{}
	for _, tree := range old.Trees {
		o, n := outline{Name: tree.Name, lacksPorts: true}, numbers{map[string]int{}, map[string]int{}}
		for i, node := range tree.Nodes {
			parent, found := n.nodes[node.Parent]
			if i == 0 {
				parent = -1
			} else if _, twice := n.nodes[node.ID]; twice || !found {
				return corrupt(fmt.Errorf("node %q is listed twice, or before its parent", node.ID))
			}
			n.nodes[node.ID], o.Nodes = i, append(o.Nodes, outlineNode{ID: node.ID, Kind: blueprint.Kind(node.Kind), Name: node.Name, Parent: parent})
			o.Nodes[i].Own = !isPlace(&o.Nodes[i])
		}
		for i, id := range slices.Sorted(maps.Keys(tree.Variables)) {
			n.variables[id], o.Variables = i, append(o.Variables, outlineVariable{ID: id, Type: tree.Variables[id]})
		}
		trees[tree.Name], r.file.Trees = n, append(r.file.Trees, o)
	}
	if err := r.matchTrees(); err != nil {
		return err
	}
	return each(list, func(s *wire.Scanner) error {
		a := &agent1{}
		if err := strictly(s.Value()).Decode(a); err != nil {
			return corrupt(err)
		}
		saved, err := a.migrate(r.b, trees[a.Tree], r.matches[a.Tree], old.World != nil)
		if err != nil {
			return (&plan{agent: saved, call: &saved.call}).blame(err)
		}
		saved.LastRun = old.Serial
		return r.add(saved)
	})
}

// isPlace reports whether an ID looks like one that comes from a node's place.
func isPlace(n *outlineNode) bool {
	return placeID.MatchString(n.localID()) || strings.HasSuffix(n.ID, "."+n.Name) && (n.Kind == blueprint.KindState || n.Kind == blueprint.KindFinal)
}

var placeID = regexp.MustCompile(`^root$|\.\d+$`)

func (a *agent1) migrate(b *engine.Behaviours, n numbers, m *match, isWorld bool) (*agent, error) {
	saved := &agent{
		Entity: a.Entity, Removed: a.Removed, replaced: a.Replaced && a.Removed, Random: a.Random, Timing: agents.Timing{Time: a.Time, Paused: a.Paused},
		call: call{Tree: a.Tree}, Detached: a.Detached, Result: a.Result,
	}
	for _, name := range a.Events {
		saved.Events = append(saved.Events, event{Name: name})
	}
	if a.Pace != nil {
		saved.Pace = &a.Pace.Pace
		saved.Pace.Step = time.Duration(math.Round(a.Pace.Delta * float64(time.Second)))
	}
	if m == nil {
		return saved, nil
	}
	for _, r := range a.Runners {
		node, found := n.nodes[r.Node]
		if !found || r.Lost && r.Run != 0 {
			return saved, fmt.Errorf("it stands on node %.100q, which the saved tree does not have, or has lost its runner", r.Node)
		}
		l := r.migrate(node, a.Removed)
		// Format 1 does not say whose ticket was out, but nothing else ends a task without a system.
		leaf := b.Leaf(m.Nodes[node].Name)
		l.Ticket = leaf != nil && leaf.Task != 0 && leaf.System == nil && !leaf.External && leaf.Start != nil && isWorld
		saved.Lanes = append(saved.Lanes, l)
	}
	for id, value := range a.Variables {
		if number, found := n.variables[id]; found {
			saved.Variables = append(saved.Variables, variable{number, value})
		}
	}
	slices.SortFunc(saved.Variables, func(a, b variable) int { return a.Variable - b.Variable })
	return saved, a.migrateMemory(saved, n, m)
}

func (r *runner1) migrate(node int, removed bool) lane {
	l := lane{Entity: r.Entity, Lost: r.Lost, Node: node, Run: r.Run, Task: r.Task.datum(), Signal: r.Signal}
	switch {
	case removed: // that release had written the tasks off, hooks and all
		l.Task, l.Run = nil, 0
	case r.Report == nil:
	case r.Report.ByTicket:
		l.Posted = &posted{r.Report.Outcome, r.Report.Outputs.datum()}
	default:
		l.Ended = &r.Report.Outcome
	}
	return l
}

func (a *agent1) migrateMemory(saved *agent, n numbers, m *match) error {
	all := map[int]*memory{}
	entry := func(node int) *memory {
		all[node] = cmp.Or(all[node], &memory{Node: node})
		return all[node]
	}
	marked := map[int]bool{}
	for id, old := range a.Memory {
		node, found := n.nodes[id]
		if !found {
			return fmt.Errorf("it remembers node %.100q, which the saved tree does not have", id)
		}
		if entry(node).Words, entry(node).State = old.Words, old.Data.datum(); old.Mark != 0 && node > 0 {
			marked[m.Nodes[node].Parent] = true
		}
	}
	// A utility that is running has marks even if every score was zero.
	for _, l := range saved.Lanes {
		for _, node := range m.lanePath(l.Node) {
			marked[node] = marked[node] || m.Nodes[node].Kind == blueprint.KindUtility
		}
	}
	for node, has := range marked {
		if has {
			entry(node).Marks = packMarks(a.marks(m, node))
		}
	}
	for _, node := range slices.Sorted(maps.Keys(all)) {
		saved.Memory = append(saved.Memory, *all[node])
	}
	return nil
}

// marks were a utility's scores, NaN for a child that had been tried, or else as they are now.
func (a *agent1) marks(m *match, parent int) []int {
	children, kind := m.children[parent], m.Nodes[parent].Kind
	score := func(place int) float64 {
		return math.Float64frombits(uint64(a.Memory[m.Nodes[children[place]].ID].Mark))
	}
	marks, left := make([]int, len(children)), []int{}
	for place, child := range children {
		switch {
		case math.IsNaN(score(place)):
			marks[place] = agents.Done
		case kind == blueprint.KindUtility:
			left = append(left, place)
		default:
			marks[place] = int(min(uint64(a.Memory[m.Nodes[child].ID].Mark), agents.Failed))
		}
	}
	slices.SortStableFunc(left, func(a, b int) int { return cmp.Compare(score(b), score(a)) })
	for rank, place := range left {
		marks[place] = agents.Ranked + rank
	}
	return marks
}
