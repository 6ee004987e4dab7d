package inspector

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

// past answers a page's questions about a recording, from a file or from the game. It never changes, so any goroutine may ask.
type past struct {
	*recording.Recording
	run      runID
	versions map[uint32]*version
	// documents are the versions by the names under which a page opens them.
	documents map[string]*version
}

// newPast reads the trees' literals. For a game's recording, call it on the game's goroutine.
func newPast(rec *recording.Recording, run runID, versionOf func(*recording.Tree) *version) *past {
	p := &past{rec, run, map[uint32]*version{}, map[string]*version{}}
	for _, tree := range rec.Trees {
		v := versionOf(tree)
		for i := range v.Nodes {
			v.spotAt(program.Index(i))
		}
		p.versions[tree.Serial] = v
	}
	for _, tree := range rec.Trees {
		if name := p.documentOf(tree); name != "" {
			p.documents[name] = p.versions[tree.Serial]
		}
	}
	return p
}

func (p *past) documentOf(tree *recording.Tree) string {
	return documentName(tree.Name(), tree.Span)
}

// documentName tells an earlier version from the present one. It is empty for one that was replaced before a frame had run.
func documentName(tree string, span recording.Span) string {
	switch {
	case !span.IsReplaced:
		return tree
	case span.Until == span.From:
		return ""
	}
	return fmt.Sprintf("%s (until frame %d)", tree, span.Until-1)
}

// file returns a version that a page can only look at.
func (v *version) file() wireFile {
	return wireFile{Version: v.key, Trees: encodeTrees(treesWithCallees(v.Blueprint), newValueEncoder(nil, nil))}
}

func (p *past) clamp(frame int64) int64 { return min(max(frame, p.First()), p.Last()) }

// versionAt returns that of a document's tree which agents ran after a frame, or nil.
func (p *past) versionAt(document string, frame int64) *recording.Tree {
	if shown := p.documents[document]; shown != nil {
		return p.VersionAt(shown.Name(), frame)
	}
	return nil
}

func (p *past) recall(request recallRequest) recalled {
	frame := p.clamp(request.Frame)
	r := recalled{Span: wireSpan{p.First(), p.Last()}, Frame: frame, Time: p.Frames[frame-p.First()].Time.Seconds()}
	if tree := p.versionAt(request.Tree, frame); tree != nil {
		r.Document, r.Tree, r.Census = p.documentOf(tree), tree.Name(), p.census(tree, frame, request)
	}
	if !request.Agent.IsZero() {
		r.Agent, r.Steps = p.describe(request.Agent, frame), p.timeline(request.Agent, frame)
	}
	return r
}

func (p *past) census(tree *recording.Tree, frame int64, request recallRequest) *wireCensus {
	tallies, inside := p.Census(tree, frame, tree.Index(request.Node))
	c := &wireCensus{
		Tree: request.Tree, Version: p.versions[tree.Serial].key, Counts: countsOf(tree, tallies, false), Node: request.Node,
		AgentsAt: []agentID{}, Totals: wireTotals{Here: tallies[0].Inside},
	}
	for _, agent := range inside[:min(len(inside), maxAgentsAt)] {
		c.AgentsAt = append(c.AgentsAt, agentID{p.run, agent})
	}
	return c
}

func (p *past) describe(id agentID, frame int64) *wireAgent {
	agent := &wireAgent{ID: id, Status: "was in an earlier run", IsGone: true, Branches: []wireBranch{}, Variables: []wireField{}}
	if id.run != p.run {
		return agent
	}
	for _, name := range p.TreesOf(id.entity) {
		if tree := p.VersionAt(name, frame); tree != nil {
			agent.addPaths(p.versions[tree.Serial], p.Inside(tree, frame, id.entity))
			if agent.Tree == "" && len(agent.Branches) > 0 {
				agent.Tree = p.documentOf(tree)
			}
		}
	}
	if agent.Status = fmt.Sprint("after frame ", frame); agent.Tree == "" {
		agent.Status = "was in no tree " + agent.Status
	}
	return agent
}

// addPaths adds a branch for each innermost one of some nodes.
func (a *wireAgent) addPaths(v *version, inside []program.Index) {
	for k, last := range inside {
		if slices.ContainsFunc(inside[k+1:], func(i program.Index) bool { return v.Nodes[i].Parent == last }) {
			continue
		}
		branch := wireBranch{Task: []wireField{}}
		for i := last; i != program.None; i = v.Nodes[i].Parent {
			branch.Path = append(branch.Path, v.spotAt(i))
		}
		slices.Reverse(branch.Path)
		a.Branches = append(a.Branches, branch)
	}
}

func (p *past) timeline(agent agentID, frame int64) []wireStep {
	t := &timeline{serial: new(0), eventName: func(event uint64) string { return p.Events[event] }}
	if t.add(wireStep{Gap: unrecorded}); agent.run == p.run {
		t.replay(recording.RecordsOf(p.Backward(frame), agent.entity, maxSteps), func(serial uint32) *version { return p.versions[serial] })
	}
	return t.steps
}

func (p *past) endings(request endingsRequest) ([]wireEnding, error) {
	frame, found := p.clamp(request.Frame), []wireEnding{}
	tree := p.versionAt(request.Tree, frame)
	if tree == nil {
		return found, nil
	}
	node := tree.Index(request.Node)
	wanted := map[string]func(exec.Note) bool{
		"failed":      func(n exec.Note) bool { return n.Node == node && n.Happening == exec.Finished && n.Result.Failed() },
		"interrupted": func(n exec.Note) bool { return n.Node == node && n.Happening == exec.Halted },
	}[request.How]
	if wanted == nil {
		return nil, refuse(http.StatusBadRequest, "a run cannot have ended as %.60q", request.How)
	}
	for _, record := range p.Latest(tree, frame, maxAgentsAt, wanted) {
		found = append(found, wireEnding{agentID{p.run, record.Agent}, record.Frame.Number})
	}
	return found, nil
}

func (p *past) find(id uint32, frame int64) (agentID, error) {
	if agent, found := p.WithID(id, p.clamp(frame)); found {
		return agentID{p.run, agent}, nil
	}
	return agentID{}, refuse(http.StatusNotFound, "the recording has no agent with the ID %d", id)
}

// lookBack returns a copy of the game's recording. One that has the frame already will do, unless it is to be fresh.
func (g *game) lookBack(ctx context.Context, frame int64, fresh bool) (p *past, err error) {
	err = g.do(ctx, func() error {
		ring := g.engine.Ring()
		if ring == nil {
			return refuse(http.StatusNotFound, "the game has no recorder; see bttask.Plugin.Record")
		}
		var earlier *recording.Recording
		if p = g.past; p != nil && p.run == g.run() && g.pastRing == ring {
			earlier = p.Recording
		}
		if earlier == nil || fresh || frame > earlier.Last() {
			p = newPast(g.engine.Recording(earlier), g.run(), func(tree *recording.Tree) *version { return g.versions.get(tree.Compiled) })
		}
		g.past, g.pastRing = p, ring
		return nil
	})
	return p, err
}

func (g *game) recall(ctx context.Context, request recallRequest) (recalled, error) {
	p, err := g.lookBack(ctx, request.Frame, request.Fresh)
	if err != nil {
		return recalled{}, err
	}
	return p.recall(request), nil
}

func (g *game) endings(ctx context.Context, request endingsRequest) ([]wireEnding, error) {
	p, err := g.lookBack(ctx, request.Frame, false)
	if err != nil {
		return nil, err
	}
	return p.endings(request)
}

// earlier returns the versions that the recorder has and the game no longer runs, by the names of their documents.
func (g *game) earlier() map[string]*exec.Tree {
	trees := map[string]*exec.Tree{}
	if ring := g.engine.Ring(); ring != nil {
		for tree, span := range ring.Trees(g.engine.Agents().Clock().Read()) {
			if name := documentName(tree.Blueprint().Name, span); span.IsReplaced && name != "" {
				trees[name] = tree
			}
		}
	}
	return trees
}

func (g *game) recordedTrees(ctx context.Context) (names []string, err error) {
	err = g.do(ctx, func() error {
		trees := g.earlier()
		names = slices.SortedFunc(maps.Keys(trees), func(a, b string) int { return int(trees[b].Serial) - int(trees[a].Serial) })
		return nil
	})
	return names, err
}
