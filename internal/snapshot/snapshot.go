package snapshot

import (
	"errors"
	"reflect"
	"sync"

	"github.com/archebt/arche-bt/internal/engine"
)

// Snapshot is a plain copy of a world and its agents, in buffers that the next one uses again.
type Snapshot struct {
	// mutex makes the next one wait for a save that is under way.
	mutex sync.RWMutex
	of    *engine.Behaviours
	image engine.Image
	heap  heap
	cache engine.TypeCache
	types map[string]reflect.Type
}

var errEmpty = errors.New("the snapshot has not been taken")

// Take replaces what the snapshot holds.
func (s *Snapshot) Take(b *engine.Behaviours) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.of != b {
		s.of, s.image, s.cache = b, engine.Image{}, engine.TypeCache{}
	}
	b.Copy(&s.image, true)
	s.types = s.cache.Types(b)
	s.heap.clear()
	for column := range s.image.World.Buffers {
		s.heap.keepAll(column, false)
	}
	for page := range s.image.Agents.Buffers {
		s.heap.keepAll(page, false)
	}
	for _, result := range s.image.Posted {
		s.heap.keepAny(reflect.ValueOf(result.Outputs), false)
	}
	s.heap.finish()
}

// Restore puts it back. The agents then follow the reloads that have come since.
func (s *Snapshot) Restore(b *engine.Behaviours) error {
	switch {
	case s.of == nil:
		return errEmpty
	case s.of != b:
		return errors.New("the snapshot is of another plugin; save it, and load that")
	}
	s.heap.restore()
	if reloaded := b.Restore(&s.image); reloaded != nil {
		Reload(b, reloaded)
	}
	return nil
}

// Save encodes it, on any goroutine.
func (s *Snapshot) Save() ([]byte, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	if s.of == nil {
		return nil, errEmpty
	}
	return save(&s.image, &s.heap, func(name string) reflect.Type { return s.types[name] })
}

// Save is a snapshot that is encoded at once, and so needs neither the game's components nor a copy of the heap.
func Save(b *engine.Behaviours) ([]byte, error) {
	var image engine.Image
	b.Copy(&image, false)
	return save(&image, &heap{}, typesOf(b))
}
