package bttask

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
)

// Profile measures where the real time of updates goes, for as long as it is open.
// It reads the clock twice for each call of a leaf. A plugin without one pays nothing.
type Profile struct {
	plugin *Plugin
	// before are the sums when it was opened, and final the costs when it was closed.
	before, final costs
}

// Cost is the time that one phase or leaf has taken.
type Cost struct {
	Name string
	// Calls counts those of a leaf's function, system and hooks together.
	Calls int64
	Time  time.Duration
}

type costs struct{ phases, leaves []Cost }

// meters are shared by the profiles that are open. They are parallel to the plugin's systems and leaves.
type meters struct {
	open           int
	phases, leaves []*exec.Meter
	undo           []func()
}

// Profile starts measuring. It is an order.
func (p *Plugin) Profile() *Profile {
	p.countProfiles(1)
	return &Profile{plugin: p, before: p.readMeters()}
}

// Close stops measuring. The costs so far can still be read.
func (r *Profile) Close() {
	if p := r.plugin; p != nil {
		r.final, r.plugin = r.costs(), nil
		p.countProfiles(-1)
	}
}

// Phases returns the cost of each of the systems that make a frame, in their order; see package systems.
// Together they are the whole update, leaves included.
func (r *Profile) Phases() []Cost { return slices.Clone(r.costs().phases) }

// Leaves returns the cost of each leaf that was called, the dearest first. The times of [Workers] are added up.
func (r *Profile) Leaves() []Cost {
	leaves := slices.DeleteFunc(slices.Clone(r.costs().leaves), func(c Cost) bool { return c.Calls == 0 })
	slices.SortStableFunc(leaves, func(a, b Cost) int { return cmp.Compare(b.Time, a.Time) })
	return leaves
}

// String returns both as a table, with their shares of the whole.
func (r *Profile) String() string {
	var whole time.Duration
	for _, phase := range r.Phases() {
		whole += phase.Time
	}
	var table strings.Builder
	for k, costs := range [][]Cost{r.Phases(), r.Leaves()} {
		fmt.Fprintf(&table, "%6s %12s %12s  %s\n", "share", "time", "calls", [...]string{"phase", "leaf"}[k])
		for _, c := range costs {
			fmt.Fprintf(&table, "%5.1f%% %12v %12d  %s\n", 100*float64(c.Time)/float64(max(whole, 1)), c.Time.Round(time.Microsecond), c.Calls, c.Name)
		}
	}
	return table.String()
}

func (r *Profile) costs() costs {
	if r.plugin == nil {
		return r.final
	}
	subtract := func(now, before []Cost) []Cost {
		for k, c := range before {
			now[k].Calls, now[k].Time = now[k].Calls-c.Calls, now[k].Time-c.Time
		}
		return now
	}
	now := r.plugin.readMeters()
	return costs{subtract(now.phases, r.before.phases), subtract(now.leaves, r.before.leaves)}
}

func (p *Plugin) readMeters() (all costs) {
	read := func(name string, meter *exec.Meter) Cost {
		calls, spent := meter.Read()
		return Cost{name, calls, spent}
	}
	for k, meter := range p.meters.phases {
		phase := p.frame[k]
		if measured, is := phase.(measuredSystem); is {
			phase = measured.system
		}
		all.phases = append(all.phases, read(reflect.TypeOf(phase).Elem().Name(), meter))
	}
	for k, meter := range p.meters.leaves {
		all.leaves = append(all.leaves, read(p.b.Leaves()[k].Name, meter))
	}
	return all
}

func (p *Plugin) countProfiles(change int) {
	p.state().Queue(engine.Order{Lasting: true, Apply: func(ecs.Entity, uint64) {
		p.meters.open += change
		p.fitMeters()
	}})
	p.Flush()
}

// fitMeters wraps every system and leaf if a profile is open, and otherwise none.
func (p *Plugin) fitMeters() {
	m := &p.meters
	for _, undo := range m.undo {
		undo()
	}
	if m.undo = nil; m.open > 0 {
		plain := p.frame
		p.frame, m.undo = nil, append(m.undo, func() { p.frame = plain })
		for k, system := range plain {
			p.frame = append(p.frame, measuredSystem{system, meterAt(&m.phases, k)})
		}
		for k, leaf := range p.b.Leaves() {
			m.undo = append(m.undo, leaf.Measure(meterAt(&m.leaves, k)))
		}
	}
	for _, tree := range p.b.Trees() {
		tree.Relink()
	}
}

func meterAt(meters *[]*exec.Meter, k int) *exec.Meter {
	if k == len(*meters) {
		*meters = append(*meters, new(exec.Meter))
	}
	return (*meters)[k]
}

type measuredSystem struct {
	system
	meter *exec.Meter
}

func (s measuredSystem) Update(world *ecs.World) {
	defer s.meter.Stop(s.meter.Start())
	s.system.Update(world)
}
