package program

// Flow turns sequences and selectors into jumps, as a compiler does with && and ||. They keep nothing
// and hand on the result of the last child that ran, so the machine need never visit one.
//
// A block is a subtree of such nodes, with the nodes directly below them. Any other node is a block of its own.
type Flow struct {
	// First is the node that is reached by entering this one.
	First Index
	// Next is the one that is reached when this one has succeeded, or failed. It is None if the block has ended then.
	Next [2]Index
	// Top is that of the block.
	Top Index
}

// IsJump reports whether node i only leads to its children.
func (p *Program) IsJump(i Index) bool {
	return p.Insts[i].Op == OpSequence || p.Insts[i].Op == OpCall && p.Insts[i].Arg == 0
}

// Sibling returns the node that the parent of node i enters after a result of that, or None if it ends.
func (p *Program) Sibling(i Index, result Result) Index {
	if parent := &p.Insts[p.Insts[i].Parent]; p.Insts[i].End < parent.End && !parent.StopsAt(result) {
		return p.Insts[i].End
	}
	return None
}

func (c *compiler) planFlow() {
	c.Flow = make([]Flow, len(c.Insts))
	for i := Index(len(c.Insts)) - 1; i >= 0; i-- {
		if c.Flow[i] = (Flow{First: i, Next: [2]Index{None, None}, Top: i}); c.IsJump(i) {
			c.Flow[i].First = c.Flow[i+1].First
		}
	}
	for i := Index(1); int(i) < len(c.Insts); i++ {
		if parent, flow := c.Insts[i].Parent, &c.Flow[i]; c.IsJump(parent) {
			flow.Next, flow.Top = c.Flow[parent].Next, c.Flow[parent].Top
			for _, result := range []Result{Success, Failure} {
				if next := c.Sibling(i, result); next != None {
					flow.Next[result&1] = c.Flow[next].First
				}
			}
		}
	}
}
