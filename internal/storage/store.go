// Package storage decides where runners and tasks lie in an arche world: on the agent, or on
// sub-entities. Every structural call of the library, and every count of entities, is made here.
// It knows no kind of node.
package storage

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
)

// Entity is arche's, for the packages that may not touch its world.
type Entity = ecs.Entity

// ID is arche's, likewise.
type ID = ecs.ID

// ResourceID is arche's, likewise.
type ResourceID = ecs.ResID

// Store is the library's one way into a world.
type Store struct {
	Reader
	cursor, transition, result, branch, detached ID
	// tasks are indexed by [Task], up to lastTask.
	tasks    [256]taskType
	lastTask Task
	taskMask ecs.Mask

	// marked matches whatever has a cursor or the tag of a detached agent.
	marked, withTask, signalled, everything ecs.CachedFilter
	claimed                                 counts

	shapes  shapes
	held    []unsafe.Pointer
	touched struct {
		locations []location
		rows      []row
	}
	// add and remove are room for the lists of an exchange.
	add, remove [5]ID
	// locks holds a query for each of the world's first lock bits.
	locks   [16]ecs.Query
	columns []*Column
	// occupied, leaving and blank are room for a copy or a restore. The tables of blank stay empty.
	occupied []unsafe.Pointer
	leaving  []Entity
	blank    Image
}

// Task names a type of task. Zero is none.
type Task uint8

type taskType struct {
	id      ID
	holders ecs.CachedFilter
	// claimed is the checksum of the runners that the library has given the task to.
	claimed uint64
}

// filter makes a function an [ecs.Filter].
type filter func(*ecs.Mask) bool

func (f filter) Matches(mask *ecs.Mask) bool { return f(mask) }

// New registers the library's components with a world.
func New(world *ecs.World) (*Store, error) {
	s := &Store{Reader: Reader{world, new(findPrivate(world))}, shapes: newShapes(), columns: []*Column{nil}}
	for _, own := range []struct {
		id *ID
		of any
	}{
		{&s.cursor, components.TaskTree{}}, {&s.transition, components.TaskTransition{}}, {&s.result, components.TreeResult{}},
		{&s.branch, components.Branch{}}, {&s.detached, components.Detached{}},
	} {
		var err error
		if *own.id, err = s.Component(reflect.TypeOf(own.of)); err != nil {
			return nil, err
		}
	}
	cache := world.Cache()
	s.marked = cache.Register(filter(func(m *ecs.Mask) bool { return m.Get(s.cursor) || m.Get(s.detached) }))
	s.withTask = cache.Register(filter(func(m *ecs.Mask) bool { return m.Get(s.cursor) && m.ContainsAny(&s.taskMask) }))
	s.signalled = cache.Register(ecs.All(s.cursor, s.transition))
	s.everything = cache.Register(ecs.All())
	s.learnLocks()
	return s, nil
}

// maxComponents is how many component types work in arche v0.15.3:
// a count of 256 overflows a byte in its last chunk of 16.
const maxComponents = min(ecs.MaskTotalBits, 240)

// Component returns the ID of a component type. It registers a new one if there is room.
func (s *Store) Component(t reflect.Type) (ID, error) {
	ids := ecs.ComponentIDs(s.world)
	if i := slices.IndexFunc(ids, func(id ID) bool { return s.TypeOf(id) == t }); i >= 0 {
		return ids[i], nil
	}
	if len(ids) >= maxComponents {
		return ID{}, fmt.Errorf("too many component types: there is no room for %v, as arche handles %d", t, maxComponents)
	}
	return ecs.TypeID(s.world, t), nil
}

// TypeOf returns the type of a component.
func (s *Store) TypeOf(id ID) reflect.Type {
	info, _ := ecs.ComponentInfo(s.world, id)
	return info.Type
}

// GameComponents returns the components that have a name, and are neither the library's nor tasks.
func (s *Store) GameComponents() []ID {
	own := s.ownMask()
	return slices.DeleteFunc(ecs.ComponentIDs(s.world), func(id ID) bool { return own.Get(id) || s.TypeOf(id).Name() == "" })
}

// AddTask makes a type a task.
func (s *Store) AddTask(t reflect.Type) (Task, ID, error) {
	id, err := s.Component(t)
	if err != nil {
		return 0, id, err
	}
	s.taskMask.Set(id, true)
	cache := s.world.Cache()
	s.withTask = cache.Register(cache.Unregister(&s.withTask))
	s.lastTask++
	s.tasks[s.lastTask] = taskType{id: id, holders: cache.Register(ecs.All(s.cursor, id))}
	return s.lastTask, id, nil
}

// Locked reports whether a query is open.
func (s *Store) Locked() bool { return s.world.IsLocked() }

// Lock keeps entities from moving until the query is closed.
func (s *Store) Lock() ecs.Query { return s.world.Query(&s.signalled) }

// HasListener reports whether a move may call the game's code.
func (s *Store) HasListener() bool { return *s.private.listener != nil }

func (s *Store) learnLocks() {
	for i := range s.locks {
		s.locks[i] = s.Lock()
	}
	for i := range s.locks {
		s.locks[len(s.locks)-1-i].Close()
	}
}

// Unlock closes the queries that a panic has left open. Only its query can release
// a lock, but arche tells queries apart by their lock bit alone.
func (s *Store) Unlock() {
	for i := 0; i < len(s.locks) && s.Locked(); i++ {
		func() {
			defer func() { _ = recover() }() // this bit was not held
			s.locks[i].Close()
		}()
	}
}
