package bttask

import (
	"encoding/json"

	"github.com/archebt/arche-bt/internal/snapshot"
)

// Snapshot is a world at one moment: its entities, all their components, and the plugin's state. Resources are not in it.
// The zero value is empty. Keep it and take it again, which allocates nothing once its buffers have grown. Do not copy it.
//
// It also holds what is in the slices and maps of all those values, and behind their pointers to types
// that a save could hold. A field that is tagged json:"-" is copied, but not followed.
type Snapshot struct{ inner snapshot.Snapshot }

// Snapshot replaces what s holds with the present. It changes nothing else, and waits for any [Snapshot.Save] of s.
//
// It is an error if orders are queued.
func (p *Plugin) Snapshot(s *Snapshot) error {
	err := p.atRest()
	if err == nil {
		s.inner.Take(p.b)
	}
	return err
}

// Restore takes the world back, or forward, to a snapshot of this plugin, in place. Removed entities return under
// their handles, and later ones are gone. The same calls then give the same run, with the same entities and tickets.
//
// It drops the orders, events and results that have come since, and tells no hook, observer or listener.
// A tree that was reloaded since stays so, and its agents are fitted to it as by [Plugin.Reload].
func (p *Plugin) Restore(s *Snapshot) error {
	if !p.free() {
		return errNotFree
	}
	defer p.Flush()
	return s.inner.Restore(p.b)
}

// Save returns what [Plugin.Save] would have when the snapshot was taken.
// It may run on any goroutine, while the game plays on and restores.
func (s *Snapshot) Save() (json.RawMessage, error) { return s.inner.Save() }
