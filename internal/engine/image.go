package engine

import (
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/recording"
	"github.com/archebt/arche-bt/internal/storage"
)

// Image is a copy of all that an update changes. What its values point at is not copied.
type Image struct {
	World  storage.Image
	Agents agents.Image
	Posted []AsyncResult
	// Tasks is how many types of task there were.
	Tasks int

	trees            []*exec.Tree
	events           []*exec.EventType
	raised           []exec.Raised
	hasEnded         [256]bool
	suspect, inFrame bool
	recorded         recording.Mark
}

// Copy fills an image that is new, or of this resource. No order may be queued. See [storage.Store.Copy] for whole.
func (b *Behaviours) Copy(image *Image, whole bool) {
	b.store.Copy(&image.World, whole)
	b.table.Copy(&image.Agents)
	image.trees, image.events = append(image.trees[:0], b.env.Trees...), append(image.events[:0], b.env.Events...)
	image.raised, image.Posted = append(image.raised[:0], b.env.Raised...), b.tickets.copy(image.Posted[:0])
	image.Tasks, image.hasEnded, image.suspect, image.inFrame = len(b.tasks), b.hasEnded, b.alone.suspect, b.inFrame
	image.recorded = b.markRing()
}

// Restore puts back a whole image, and drops the orders and results that have come since.
// It returns the trees that have replaced those of the image, which are yet to be put in place again.
func (b *Behaviours) Restore(image *Image) (reloaded []*exec.Tree) {
	b.store.Restore(&image.World)
	b.table.Restore(&image.Agents)
	for index, tree := range image.trees {
		if now := b.env.Trees[index]; now != tree {
			reloaded = append(reloaded, now)
			b.Replace(tree)
		}
	}
	b.env.Raised = append(b.env.Raised[:0], image.raised...)
	b.tickets.replace(image.Posted)
	b.hasEnded, b.alone.suspect, b.inFrame = image.hasEnded, image.suspect, image.inFrame
	if b.HasOrders() {
		b.orders.dropTransient()
	}
	b.beginEpoch(image.recorded)
	b.MovedQuietly()
	return reloaded
}

// Reader is the part of the resource that serves for an image too.
type Reader interface {
	Calls([]Call, agents.Agent) []Call
	IsOnTask(agents.Agent, agents.Lane) bool
	Agents() *agents.Table
	Tree(index uint16) *exec.Tree
	Events() []*exec.EventType
	Raised() []exec.Raised
	Posted() []AsyncResult
}

// Reader returns one for the image.
func (image *Image) Reader() Reader {
	return &Behaviours{
		table: &image.Agents.Table, tickets: ticketQueue{results: image.Posted},
		env: exec.Env{Trees: image.trees, Events: image.events, Raised: image.raised},
	}
}

func (q *ticketQueue) copy(list []AsyncResult) []AsyncResult {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return append(append(list, q.taken...), q.results...)
}

func (q *ticketQueue) replace(list []AsyncResult) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.taken, q.results = q.taken[:0], append(q.results[:0], list...)
}

// TypeCache keeps what [Behaviours.Types] has returned.
type TypeCache struct {
	types map[string]reflect.Type
	// registered is a sum of counts that only grow.
	registered int
	trees      []*exec.Tree
}

// Types asks again only if the answer may have changed. The map is never written to.
func (c *TypeCache) Types(b *Behaviours) map[string]reflect.Type {
	registered := b.store.Registered() + len(b.leaves) + len(b.declared) + len(b.functions) + len(b.constants)
	if registered != c.registered || !slices.Equal(c.trees, b.env.Trees) {
		*c = TypeCache{b.Types(), registered, slices.Clone(b.env.Trees)}
	}
	return c.types
}
