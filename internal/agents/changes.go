package agents

import (
	"slices"

	"github.com/archebt/arche-bt/internal/base/shuffle"
)

// Changes is a set of the IDs whose agents may have moved since each was last taken from it.
type Changes struct {
	ids bitmap
	// all stands for every ID.
	all bool
}

// Track starts adding to a set, at first every ID.
func (t *Table) Track(c *Changes) { c.all, t.changes = true, append(t.changes, c) }

// Untrack undoes [Table.Track].
func (t *Table) Untrack(c *Changes) {
	t.changes = slices.DeleteFunc(t.changes, func(other *Changes) bool { return other == c })
}

// MarkChanged says that an agent's tree or cursors may be others now.
func (a Agent) MarkChanged() {
	for _, c := range a.table.changes {
		c.ids.add(a.entity.ID())
	}
}

// MarkAllChanged says so of every agent, and of those that are gone.
func (t *Table) MarkAllChanged() {
	for _, c := range t.changes {
		c.all = true
	}
}

// NextChanged returns the lowest ID in a set, from one on. The caller knows no agent beyond the last.
func (t *Table) NextChanged(c *Changes, from, last uint32) (id uint32, found bool) {
	if c.all {
		for id := range max(last, t.lastID) + 1 {
			c.ids.add(id)
		}
		c.all = false
	}
	for i, wanted := int(from/64), ^uint64(0)<<(from%64); i < len(c.ids); i, wanted = i+1, ^uint64(0) {
		if word := c.ids[i] & wanted; word != 0 {
			return lowest(i, word), true
		}
	}
	c.ids.shrink()
	return 0, false
}

// Remove takes an ID out of the set.
func (c *Changes) Remove(id uint32) { c.ids.remove(id) }

// Digest returns a hash with a further number mixed into it.
func Digest(hash, number uint64) uint64 { return shuffle.Mix(hash + 0x9e3779b97f4a7c15 ^ number) }
