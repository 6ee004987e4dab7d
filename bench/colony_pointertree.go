package main

// pointerColony is the colony as a lean tree of interface nodes for each agent.
// Its leaves have no ports: they read and write their agent's fields.
type pointerColony struct {
	ledger
	colonists []colonist
	sites     []site
	// now is the frame as at which an agent is ticked. For a step that it has missed, that is an earlier one.
	now int
}

type colonist struct {
	actor
	vitals vitals
	skills [jobs]int32
	root   colonyNode
	// The variables of whichever job is running.
	site          *site
	rounds, yield int32
	// deadline is that of the job's timeout, or 0 while there is none. hasResult says that a task is done.
	deadline  int
	hasResult bool
}

type colonyNode interface {
	tick(*pointerColony, *colonist) status
	halt(*colonist)
}

func newPointerColony(w workload, agents int) simulation {
	s := &pointerColony{colonists: make([]colonist, agents)}
	s.workload = w
	for number := range jobs * sitesPerJob {
		s.sites = append(s.sites, siteOf(number))
	}
	for agent := range s.colonists {
		k := skillsOf(agent)
		s.colonists[agent] = colonist{
			actor:  actor{velocity: velocityOf(agent), random: streamOf(agent)},
			vitals: vitalsOf(agent), skills: [...]int32{k.S0, k.S1, k.S2, k.S3, k.S4}, root: buildColonist(),
		}
	}
	return s
}

func (s *pointerColony) step()           { s.stepRange(0, len(s.colonists)) }
func (s *pointerColony) warm(frames int) { s.inBatches(frames, len(s.colonists), s.stepRange) }

func (s *pointerColony) stepRange(from, to int) {
	sense(s.frame, to-from, func(agent int, on bool) { s.colonists[from+agent].vitals.Threat = threatOf(on) })
	for agent := from; agent < to; agent++ {
		c := &s.colonists[agent]
		if hasPace(agent) && s.frame > 0 {
			if id := 1 + len(s.sites) + agent; (s.frame+id)%slowPace != 0 { // arche-bt staggers turns by entity ID, and the sites come first
				continue
			}
			s.catchUp(c)
		}
		s.now, c.hasResult = s.frame, false
		c.root.tick(s, c)
	}
	s.frame++
}

// catchUp takes the steps that an agent has missed since its last turn, so that its timers lose no time.
func (s *pointerColony) catchUp(c *colonist) {
	for s.now = max(s.frame-slowPace, 0) + 1; s.now < s.frame; s.now++ {
		if c.hasResult || c.deadline != 0 && c.deadline <= s.now {
			c.hasResult = false
			c.root.tick(s, c)
		}
	}
}

func (s *pointerColony) sum() uint64 {
	return s.checksum(len(s.colonists), func(agent int) position { return s.colonists[agent].position })
}

func buildColonist() colonyNode {
	sequence := func(children ...colonyNode) colonyNode { return &sequenceNode{children: children} }
	task := func(number int32) colonyNode { return &labourNode{job{number: number}} }
	choice := &utilityNode{at: -1}
	for job := range int32(jobs) {
		work := task(firstWork + job)
		if job == 0 {
			work = &bothNode{children: [...]colonyNode{work, task(chat)}}
		}
		round := sequence(task(walk), work, instant(storeYield))
		choice.children[job] = sequence(findNode(job), &claimNode{child: &whileNode{siteIsOpen, &timeoutNode{child: &repeatNode{child: round}}}})
	}
	return &loopNode{child: &reactiveNode{at: -1, children: []colonyNode{
		sequence(instant(isAfraid), task(hide)),
		sequence(instant(isHungry), task(eat), instant(sate)),
		choice,
	}}}
}

func isAfraid(_ *pointerColony, c *colonist) bool   { return c.vitals.Threat > c.vitals.Nerve }
func isHungry(_ *pointerColony, c *colonist) bool   { return c.vitals.Hunger > c.vitals.Patience }
func sate(_ *pointerColony, c *colonist) bool       { c.vitals.Hunger = 0; return true }
func siteIsOpen(s *pointerColony, c *colonist) bool { return c.site.isOpen(s.frame) }
func storeYield(s *pointerColony, c *colonist) bool { s.store(&c.vitals, c.yield); return true }

type instant func(*pointerColony, *colonist) bool

func (n instant) tick(s *pointerColony, c *colonist) status {
	if n(s, c) {
		return success
	}
	return failure
}

func (instant) halt(*colonist) {}

type findNode int32

func (n findNode) tick(s *pointerColony, c *colonist) status {
	number, rounds := findSite(int32(n), c.random.next())
	c.site, c.rounds = &s.sites[number], rounds
	return success
}

func (findNode) halt(*colonist) {}

type labourNode struct{ job }

func (n *labourNode) tick(s *pointerColony, c *colonist) status {
	if !n.active {
		if n.active, n.left = true, s.start(int(n.number), c.random.next()); n.number >= firstWork {
			c.yield = 0
		}
	}
	if n.left == 0 {
		n.active = false
		return success
	}
	if s.now < s.frame {
		return running
	}
	c.position.move(&c.velocity)
	if n.left--; n.left == 0 {
		c.hasResult = true
	}
	if n.number >= firstWork {
		c.yield += c.skills[n.number-firstWork]
	}
	return running
}

func (n *labourNode) halt(*colonist) { n.active = false }

type sequenceNode struct {
	children []colonyNode
	at       int
}

func (n *sequenceNode) tick(s *pointerColony, c *colonist) status {
	for {
		result := n.children[n.at].tick(s, c)
		if result == running {
			return running
		}
		if n.at++; result == failure || n.at == len(n.children) {
			n.at = 0
			return result
		}
	}
}

func (n *sequenceNode) halt(c *colonist) {
	n.children[n.at].halt(c)
	n.at = 0
}

// loopNode waits a frame after a round that took no time.
type loopNode struct {
	child  colonyNode
	active bool
}

func (n *loopNode) tick(s *pointerColony, c *colonist) status {
	result := n.child.tick(s, c)
	if result != running && n.active {
		result = n.child.tick(s, c)
	}
	n.active = result == running
	return running
}

func (n *loopNode) halt(c *colonist) { n.child.halt(c) }

// reactiveNode is a selector that tries its earlier children again at an interval.
type reactiveNode struct {
	children []colonyNode
	at, next int
}

func (n *reactiveNode) tick(s *pointerColony, c *colonist) status {
	if n.at < 0 {
		n.at, n.next = 0, s.now+guardInterval
	} else if n.at > 0 && s.now >= n.next {
		n.next = s.now + guardInterval
		for i, earlier := range n.children[:n.at] {
			if earlier.tick(s, c) == running { // none of them can succeed at once
				n.children[n.at].halt(c)
				n.at = i
				return running
			}
		}
	}
	for {
		result := n.children[n.at].tick(s, c)
		if result == running {
			return running
		}
		if n.at++; result == success || n.at == len(n.children) {
			n.at = -1
			return result
		}
	}
}

func (n *reactiveNode) halt(c *colonist) {
	n.children[n.at].halt(c)
	n.at = -1
}

// utilityNode tries its children from the best score down.
type utilityNode struct {
	at       int
	children [jobs]colonyNode
	scores   [jobs]float64
}

func (n *utilityNode) tick(s *pointerColony, c *colonist) status {
	if n.at < 0 {
		for job := range n.scores {
			n.scores[job] = appeal(int32(job), c.skills[job], &c.vitals)
		}
		n.chooseBest()
	}
	for ; n.at >= 0; n.chooseBest() {
		if result := n.children[n.at].tick(s, c); result == running {
			return running
		} else if result == success {
			n.at = -1
			return success
		}
	}
	return failure
}

// chooseBest takes the best child that is left, and marks it as tried.
func (n *utilityNode) chooseBest() {
	n.at = -1
	for job, score := range n.scores {
		if score >= 0 && (n.at < 0 || score > n.scores[n.at]) {
			n.at = job
		}
	}
	if n.at >= 0 {
		n.scores[n.at] = -1
	}
}

func (n *utilityNode) halt(c *colonist) {
	n.children[n.at].halt(c)
	n.at = -1
}

type claimNode struct {
	child colonyNode
	held  bool
}

func (n *claimNode) tick(s *pointerColony, c *colonist) status {
	if !n.held {
		n.held = true
		c.site.Claims++
	}
	result := n.child.tick(s, c)
	if result != running {
		n.release(c)
	}
	return result
}

func (n *claimNode) halt(c *colonist) {
	n.child.halt(c)
	n.release(c)
}

func (n *claimNode) release(c *colonist) {
	n.held = false
	c.site.Claims--
}

type whileNode struct {
	holds instant
	child colonyNode
}

func (n *whileNode) tick(s *pointerColony, c *colonist) status {
	if !n.holds(s, c) {
		n.child.halt(c)
		return failure
	}
	return n.child.tick(s, c)
}

func (n *whileNode) halt(c *colonist) { n.child.halt(c) }

type timeoutNode struct{ child colonyNode }

func (n *timeoutNode) tick(s *pointerColony, c *colonist) status {
	if c.deadline == 0 {
		c.deadline = s.now + jobTimeout
	} else if s.now >= c.deadline {
		n.halt(c)
		return failure
	}
	result := n.child.tick(s, c)
	if result != running {
		c.deadline = 0
	}
	return result
}

func (n *timeoutNode) halt(c *colonist) {
	n.child.halt(c)
	c.deadline = 0
}

// repeatNode counts its agent's rounds down.
type repeatNode struct{ child colonyNode }

func (n *repeatNode) tick(s *pointerColony, c *colonist) status {
	for ; c.rounds > 0; c.rounds-- {
		if result := n.child.tick(s, c); result != success {
			return result
		}
	}
	return success
}

func (n *repeatNode) halt(c *colonist) { n.child.halt(c) }

// bothNode is a parallel of two children that cannot fail.
type bothNode struct {
	children [2]colonyNode
	done     [2]bool
}

func (n *bothNode) tick(s *pointerColony, c *colonist) status {
	for i, child := range n.children {
		n.done[i] = n.done[i] || child.tick(s, c) != running
	}
	if !n.done[0] || !n.done[1] {
		return running
	}
	n.done = [2]bool{}
	return success
}

func (n *bothNode) halt(c *colonist) {
	n.children[0].halt(c)
	n.children[1].halt(c)
	n.done = [2]bool{}
}
