// Package bttask runs behaviour trees and state machines in an arche world.
//
// A running task is a component of your own type, and its system sees only the
// entities that are doing it. Register leaves, arrange them with package
// blueprint, compile the tree once, and start any number of agents on it.
//
// # By task
//
//   - Set up and run: [New], [Plugin.Update], [Plugin.Advance], [Merged], [Detached], [Workers].
//   - Register leaves: [Task], [External], [Condition], [Has], [Action], [Score].
//   - Extend the tree language: [Scope], [Control], [EventOf], [Constant], [Func1].
//   - Write a leaf: [Run], [Running], [Access], [OnStart], [OnStop], [Concurrent].
//   - Compile: [Plugin.Compile], [Plugin.Reload], [Plugin.Catalogue], [Plugin.LoadFolder], [Plugin.WatchFolder].
//   - Direct agents: [Plugin.Start], [Plugin.Stop], [Plugin.Remove], [Plugin.Raise],
//     [Plugin.Pause], [Plugin.SetPace], [Plugin.Finish], [Plugin.End].
//   - Ask about agents: [Plugin.Alive], [Plugin.Result], [Plugin.IsRunning], [Plugin.IsAt], [Plugin.Inspect].
//   - Save and move agents: [Plugin.Save], [Plugin.Load], [Plugin.Export], [Plugin.Import],
//     [Plugin.TaskTypes], [Plugin.CheckSaving], [Persistent].
//   - Run a server: [Plugin.Snapshot], [Plugin.Restore], [Plugin.Feed].
//   - Run a model: [TimeStep], [Plugin.SetSeed], [Shuffled], [Plugin.Census].
//   - Debug: [Plugin.Observe], [Plugin.Record], [Plugin.Profile], [Plugin.Gate], [Tree.Version].
//
// # Ports
//
// The exported fields of a leaf's struct are its ports, and tags describe them:
//
//	type GoTo struct {
//		Target Vec2    `bt:"target" doc:"Where to go."`
//		Speed  float64 `bt:"speed" default:"1.5"`
//		Took   float64 `bt:"took,out"` // or "took,inout"
//		Leg    int     `bt:"-"`        // progress: no port, but saved
//	}
//
// # Orders
//
// Starting, stopping, pausing and removing an agent, and changing components
// through [Component], are orders. An order is carried out at once where that is
// safe. Inside a query, leaf or hook it is queued until the plugin's current
// system ends, its next update begins, or [Plugin.Flush] is called.
//
// A plugin belongs to its world's goroutine. Only [Plugin.Finish] may be called from others.
package bttask
