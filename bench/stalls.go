package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/mlange-42/arche/ecs"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// stall is the cost of a call that a game makes between two frames.
type stall struct {
	Call    string  `json:"call"`
	Agents  int     `json:"agents"`
	Median  float64 `json:"median_ms"`
	Slowest float64 `json:"slowest_ms"`
	Allocs  float64 `json:"allocs"`
}

const (
	stallRounds = 7
	// framesBack is how far a restore goes.
	framesBack = 5
)

// stopwatch collects the times of calls, in the order in which they were first made.
type stopwatch struct {
	calls          []string
	millis, allocs map[string][]float64
	err            error
}

func (w *stopwatch) time(call string, do func() error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	err := do()
	elapsed := time.Since(start)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		runtime.GC() // or the next call would pay for this one's garbage
	}
	if w.err = errors.Join(w.err, err); w.millis[call] == nil {
		w.calls = append(w.calls, call)
	}
	w.millis[call], w.allocs[call] = append(w.millis[call], elapsed.Seconds()*1000), append(w.allocs[call], float64(after.Mallocs-before.Mallocs))
}

// measureStalls makes each call on one colony, which plays on between them.
func measureStalls(agents int) (stalls []stall, _ error) {
	s := newArcheColony(workloadNamed("colony"), agents, mode{})
	steps(s, warmUp)
	w := &stopwatch{millis: map[string][]float64{}, allocs: map[string][]float64{}}
	s.timeRollbacks(w)
	for round := range stallRounds {
		steps(s, framesBack)
		w.time("reload a port", func() error { return s.ai.Reload(withTimeout(s.ai.Tree("colony").Blueprint(), jobTimeout+1+round)) })
		steps(s, framesBack)
		var saved []byte
		w.time("save", func() (err error) { saved, err = s.ai.Save(); return err })
		s.resetKeepingEntities()
		w.time("load", func() error { return s.ai.Load(saved) })
	}
	for _, call := range w.calls {
		stalls = append(stalls, stall{call, agents, median(w.millis[call]), slices.Max(w.millis[call]), median(w.allocs[call])})
	}
	return stalls, w.err
}

// timeRollbacks checks that each replay does the same work.
func (s *archeColony) timeRollbacks(w *stopwatch) {
	var snapshot bttask.Snapshot
	w.err = s.ai.Snapshot(&snapshot) // its buffers grow
	for range 3 * stallRounds {
		w.time("update", func() error { s.step(); return nil })
		w.time("snapshot", func() error { return s.ai.Snapshot(&snapshot) })
		ledger := s.ledger
		steps(s, framesBack)
		sum := s.sum()
		w.time("restore", func() error { return s.ai.Restore(&snapshot) })
		s.ledger = ledger
		if steps(s, framesBack); s.sum() != sum {
			w.err = errors.New("colony: a replay did not do the same work")
		}
	}
}

// withTimeout returns a tree with longer timeouts, in the trees that it calls too.
func withTimeout(tree *bp.Tree, frames int) *bp.Tree {
	var edit func(bp.Node) bp.Node
	edit = func(n bp.Node) bp.Node {
		if n.Kind == bp.KindTimeout {
			return n.Set("duration", time.Duration(frames)*time.Second/60)
		} else if n.Tree != nil {
			n.Tree = withTimeout(n.Tree, frames)
		}
		n.Children = slices.Clone(n.Children)
		for i, child := range n.Children {
			n.Children[i] = edit(child)
		}
		return n
	}
	edited := *tree
	edited.Root = edit(tree.Root)
	return &edited
}

// resetKeepingEntities is the game's own part of a save and a load.
func (s *archeColony) resetKeepingEntities() {
	world, own := &s.world, []ecs.ID{s.position, s.velocity, s.vitals.ID(), ecs.ComponentID[skills](&s.world), s.site.ID()}
	component := func(entity ecs.Entity, id ecs.ID) reflect.Value {
		info, _ := ecs.ComponentInfo(world, id)
		return reflect.NewAt(info.Type, world.Get(entity, id)).Elem()
	}
	var restores []func()
	for _, entity := range slices.Concat(s.sites, s.entities) {
		for _, id := range own {
			if world.Has(entity, id) {
				kept := component(entity, id).Interface()
				restores = append(restores, func() {
					world.Add(entity, id)
					component(entity, id).Set(reflect.ValueOf(kept))
				})
			}
		}
	}
	entities := world.DumpEntities()
	world.Reset()
	world.LoadEntities(&entities)
	for _, restore := range restores {
		restore()
	}
	runtime.GC()
}

// reportStalls prints a line for each call, of which the first is an update. Without a number of agents, it takes the table's.
func reportStalls(out io.Writer, agents int, asJSON bool) error {
	cells, _ := choose("colony", agents, nil)
	stalls, err := measureStalls(cells[0].agents)
	for i := 0; asJSON && err == nil && i < len(stalls); i++ {
		err = json.NewEncoder(out).Encode(stalls[i])
	}
	if asJSON || err != nil {
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "colony\tagents\tmedian ms\tslowest ms\t/ update\tallocs\t")
	for _, s := range stalls {
		fmt.Fprintf(w, "%s\t%d\t%.2f\t%.2f\t%.1f\t%.0f\t\n", s.Call, s.Agents, s.Median, s.Slowest, s.Median/stalls[0].Median, s.Allocs)
	}
	return w.Flush()
}
