package engine

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
)

// Order is a change that waits until no query, leaf or hook is in its way.
// It is dropped if its entity is gone by then. A zero Entity means the whole world.
type Order struct {
	Entity agents.Entity
	Kind   OrderKind
	// Lasting: it is about the trees, so a reset or a load does not drop it.
	Lasting bool
	// Apply, if not nil, is called last. The argument lets one function serve many orders, so that none allocates.
	Apply    func(entity agents.Entity, argument uint64)
	Argument uint64
}

// OrderKind says what happens to the entity's tree before an order is applied.
type OrderKind uint8

// The kinds of order.
const (
	// Leave lets the tree run on.
	Leave OrderKind = iota
	// Stop takes the tree off the agent, running its hooks.
	Stop
	// Remove stops the tree and removes the entity.
	Remove
)

type orderQueue struct {
	list []Order
	// list[:next] have been taken, and list[:sorted] are in their final order.
	next, sorted int
	keys         []uint64
	spare        []Order
	// emptied counts the times that the queue ran out.
	emptied uint64
}

func (q *orderQueue) clear() {
	clear(q.list)
	q.list, q.next, q.sorted = q.list[:0], 0, 0
	q.emptied++
}

// dropTransient leaves only the lasting orders that have not been taken.
func (q *orderQueue) dropTransient() {
	lasting := slices.DeleteFunc(slices.Clone(q.list[q.next:]), func(o Order) bool { return !o.Lasting })
	q.clear()
	q.list = append(q.list, lasting...)
}

// Queue adds an order.
func (b *Behaviours) Queue(order Order) {
	if b.team.sharing {
		w := b.team.caller()
		w.orders = append(w.orders, order)
	} else if b.orders.list = append(b.orders.list, order); order.Kind == Remove && !b.inConcurrentLeaf() {
		b.doom(order)
	}
}

// inConcurrentLeaf reports whether the caller might as well be on a worker, where an order shows only when all have finished.
func (b *Behaviours) inConcurrentLeaf() bool {
	leaf := b.team.task
	if _, tree, node, attending := b.machine.At(); attending {
		leaf = tree.Leaf(node)
	}
	return leaf != nil && leaf.Concurrent
}

// doom has an agent whose removal was ordered take no further step, and its tasks no further turn.
func (b *Behaviours) doom(order Order) {
	if order.Kind != Remove {
		return
	}
	b.table.MarkDoomed(order.Entity)
	if a, found := b.table.Find(order.Entity); found && a.Is(agents.Started) && !b.Free() {
		a.Doom()
		for _, loop := range b.alone.loops {
			if loop.open {
				loop.Drop(order.Entity)
			}
		}
	}
}

// HasOrders reports whether any is queued.
func (b *Behaviours) HasOrders() bool { return len(b.orders.list) > 0 }

// Flushes counts the times that the queue of orders ran out.
func (b *Behaviours) Flushes() uint64 { return b.orders.emptied }

// NextOrder takes one off the queue. Those that were queued together come by entity ID, and each
// entity's in the order of asking, so the order of arche's storage does not show.
func (b *Behaviours) NextOrder() (_ Order, found bool) {
	q := &b.orders
	if q.next == len(q.list) {
		q.clear()
		return Order{}, false
	}
	if q.next == q.sorted {
		q.sort(q.list[q.next:])
		q.sorted = len(q.list)
	}
	order := q.list[q.next]
	if q.next++; order.Kind == Remove {
		b.table.MarkDoomed(order.Entity) // that of a concurrent leaf may not be yet
	}
	return order, true
}

func (q *orderQueue) sort(batch []Order) {
	q.keys = q.keys[:0]
	for i, order := range batch {
		q.keys = append(q.keys, uint64(order.Entity.ID())<<32|uint64(i))
	}
	if slices.IsSorted(q.keys) {
		return
	}
	slices.Sort(q.keys)
	q.spare = append(q.spare[:0], batch...)
	for i, key := range q.keys {
		batch[i] = q.spare[uint32(key)]
	}
	clear(q.spare)
}

// RepeatOrder puts back the order that was taken last.
func (b *Behaviours) RepeatOrder() { b.orders.next-- }
