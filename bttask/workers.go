package bttask

import (
	"github.com/archebt/arche-bt/internal/exec"
)

// Workers lets the plugin use up to n goroutines for the leaves that are [Concurrent], and for the trees that have no others.
// The run is the same for any n. Work that is too small to gain stays on the caller's goroutine, and none outlives its use.
//
// Panics unless n is from 1 to 256.
func Workers(n int) PluginOption {
	if n < 1 || n > 256 {
		panic("bttask: the number of workers must be from 1 to 256")
	}
	return pluginOption(func(s *settings) { s.Workers = n })
}

// Concurrent is your promise that a leaf and its hooks write only to their own agent and value, and read nothing of another agent
// that a leaf or a tree writes at the same time. A condition or score writes nothing. A leaf may still give orders and raise events.
// But [Component.Set] of a component that is there is a write. Under the race detector, [Workers] checks the promise.
//
// The system of such a task may be called once on each worker, with a share of the runs.
// A [Plugin.Remove] from such a leaf shows only when that system, or the stepping of agents, is over.
func Concurrent() LeafOption { return LeafOption{func(leaf *exec.Leaf) { leaf.Concurrent = true }} }

// exclusively is for the calls that use scratch of the plugin's. It returns the plugin to release, or nil if no other goroutine is at work.
func (p *Plugin) exclusively() *Plugin {
	if !p.b.Sharing() {
		return nil
	}
	p.scratch.Lock()
	return p
}

func (p *Plugin) release() {
	if p != nil {
		p.scratch.Unlock()
	}
}
