package program

// layOut gives each node its lane and memory, and the lists of what lies below it.
func (c *compiler) layOut() {
	// At full capacity, so that the nodes' slices of them stay valid as they fill.
	c.Lanes = make([]Index, 1, len(c.Nodes)+1)
	holds, shields := make([]Index, 0, len(c.Nodes)), make([]Index, 0, len(c.Nodes))

	var visit func(i Index)
	visit = func(i Index) {
		n := &c.Nodes[i]
		if words := c.WordsOf(i); words > 0 {
			n.Memory = c.Words
			c.Words += words
		}
		if leaf := c.leaf(i); leaf != nil && leaf.AgentOnly && n.Lane > 0 {
			c.errorf(i, "an external task below a parallel runs on a sub-entity, where a plain query would never see it; "+
				"make its system handle branches and register it with OnBranches")
		}
		lanesFrom, holdsFrom, shieldsFrom := len(c.Lanes), len(holds), len(shields)
		for child := range c.Children(i) {
			below := &c.Nodes[child]
			below.Lane, below.Shield = n.Lane, n.Shield
			switch n.Op {
			case OpParallel:
				below.Lane, below.Shield = int32(len(c.Lanes)), None
				c.Lanes = append(c.Lanes, child)
			case OpShield:
				below.Shield = i
			}
			if templates[c.Info[i].Kind].marks {
				below.Mark = c.Words
				c.Words++
			}
			visit(child)
		}
		switch n.Op {
		case OpScope, OpCooldown:
			holds = append(holds, i)
		case OpShield:
			shields = append(shields, i)
		}
		n.Lanes, n.Holds, n.Shields = c.Lanes[lanesFrom:], holds[holdsFrom:], shields[shieldsFrom:]
	}
	visit(0)
}
