package inspector

import (
	"encoding/json"
	"slices"

	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

const nodeIsGone = "its node could not be found in the new tree"

// breakpoint pauses the game when an agent enters a node. A zero agent is any.
type breakpoint struct {
	id      int
	agent   agentID
	version *version
	node    string
	// dropped says why it can never be hit again, if so.
	dropped string
}

// setBreakpoints keeps those that the page still has, wherever they have moved since, and places its new ones.
func (v *viewer) setBreakpoints(request pollRequest) {
	old := v.breakpoints
	v.breakpoints = nil
	for _, wanted := range request.Breakpoints {
		var b *breakpoint
		if i := slices.IndexFunc(old, func(b *breakpoint) bool { return b.id == wanted.ID }); i >= 0 {
			b = old[i]
		} else {
			b = v.game.place(wanted, request.Introduction[wanted.Version])
		}
		if why := v.game.absence(b.agent); why != "" && !b.agent.IsZero() {
			b.dropped = "its agent " + why
		}
		v.breakpoints = append(v.breakpoints, b)
	}
	v.followReloads()
}

// place needs the outline if the game does not run the version in which the breakpoint was set.
func (g *game) place(wanted breakpointRequest, outline []byte) *breakpoint {
	b, tree := &breakpoint{id: wanted.ID, agent: wanted.Agent, node: wanted.Node}, g.named(wanted.Tree)
	if tree == nil {
		b.dropped = "the game has no such tree"
	} else if b.version = g.versions.current(tree); b.version.key != wanted.Version {
		b.moveTo(b.version, wanted.Version, func() json.RawMessage { return outline })
	} else if b.version.spot(b.node) == nil {
		b.dropped = nodeIsGone
	}
	return b
}

func (b *breakpoint) moveTo(now *version, oldKey string, oldOutline func() json.RawMessage) {
	if b.version, b.node = now, now.idsSince(oldKey, oldOutline)[b.node]; b.node == "" {
		b.dropped = nodeIsGone
	}
}

func (b *breakpoint) followReload(all versions) {
	if b.dropped == "" && all.latest(b.version).Compiled != b.version.Compiled {
		b.moveTo(all.latest(b.version), b.version.key, b.version.outline)
	}
}

func (v *viewer) followReloads() {
	for _, b := range v.breakpoints {
		b.followReload(v.game.versions)
	}
}

func (b *breakpoint) isHitBy(agent agentID, tree *exec.Tree, entered program.Index, all versions) bool {
	if b.dropped == "" && b.version.Compiled != tree && b.version.Compiled.Index == tree.Index {
		b.followReload(all) // in the middle of this frame
	}
	return b.dropped == "" && b.version.Compiled == tree && b.node == tree.Info[entered].ID && (b.agent.IsZero() || b.agent == agent)
}

// listBreakpoints says where each is now. It adds the outlines that the page lacks, for it to bring to the next game.
func (v *viewer) listBreakpoints(outlined []string) (list []wireBreakpoint, outlines map[string]json.RawMessage) {
	outlines = map[string]json.RawMessage{}
	for _, b := range v.breakpoints {
		wire := wireBreakpoint{ID: b.id, Dropped: b.dropped}
		if b.dropped == "" {
			wire.At = b.version.spot(b.node)
			if key := b.version.key; outlines[key] == nil && !slices.Contains(outlined, key) {
				outlines[key] = b.version.outline()
			}
		}
		list = append(list, wire)
	}
	return list, outlines
}
