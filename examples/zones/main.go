// Zones splits one map into strips, each an arche world that runs on a goroutine of its own.
//
// Couriers carry parcels from depot to depot. One that walks over a border is
// exported from its world and imported into the next, in the middle of its task.
// The crossing is in border.go, and a single zone in zone.go.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// courier names its leaves and knows no world. All zones share it, and as none changes it, it needs no lock.
var courier = bp.NewTree("courier", bp.Forever(bp.Sequence(
	bp.Leaf("ChooseDepot").Bind("depot", "depot"),
	bp.Leaf("Carry").Bind("to", "depot"),
	bp.WaitBetween(time.Second, 2*time.Second),
)), bp.Variable{Name: "depot"})

const depotSpacing = 8.5

// land is the whole map. Zones only read it.
type land struct {
	harness.Settings
	size   space.Vec2
	depots []space.Vec2
	zones  []*zone
}

func newLand(s harness.Settings, zones int) *land {
	half := space.Square(s.Agents, 25)
	l := &land{Settings: s, size: space.V(2*half.X, half.Y)}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	for y := depotSpacing / 2; y < l.size.Y; y += depotSpacing {
		for x := depotSpacing / 2; x < l.size.X; x += depotSpacing {
			l.depots = append(l.depots, space.Around(random, space.V(x, y), depotSpacing/3).Within(l.size))
		}
	}
	for index := range zones {
		l.zones = append(l.zones, newZone(l, index))
	}
	return l
}

func (l *land) zoneAt(at space.Vec2) *zone {
	return l.zones[min(int(at.X/l.size.X*float64(len(l.zones))), len(l.zones)-1)]
}

func (l *land) populate() error { return l.inEveryZone((*zone).populate) }

// update runs a frame in two rounds. In the first, each zone fills its outbox;
// in the second, all read the outboxes. Waiting between them is all the
// synchronisation there is, and makes the run the same however goroutines are scheduled.
func (l *land) update() error {
	if err := l.inEveryZone((*zone).update); err != nil {
		return err
	}
	return l.inEveryZone((*zone).admit)
}

func (l *land) inEveryZone(do func(*zone) error) error {
	errs := make([]error, len(l.zones))
	var all sync.WaitGroup
	for i, z := range l.zones {
		all.Go(func() { errs[i] = do(z) })
	}
	all.Wait()
	return errors.Join(errs...)
}

func (l *land) summarise(out io.Writer) {
	for _, z := range l.zones {
		fmt.Fprintf(out, "zone %d: %d parcels delivered, %d couriers came in mid-task\n", z.index+1, z.delivered, z.admitted)
	}
}

const mostZones = 16

// zoneCount is the value of -zones.
var zoneCount int

var example = harness.Example{
	Name: "zones", About: "couriers that cross between worlds which run on separate goroutines",
	Agents: 24, Frames: 1200,
	Flags: func(flags *flag.FlagSet) {
		flags.IntVar(&zoneCount, "zones", 2, "the `number` of worlds that the map is split into")
	},
	New: func(s harness.Settings) (*harness.Game, error) {
		if zoneCount < 1 || zoneCount > mostZones {
			return nil, fmt.Errorf("-zones must be from 1 to %d, not %d", mostZones, zoneCount)
		}
		l := newLand(s, zoneCount)
		return &harness.Game{Populate: l.populate, Update: l.update, Summary: l.summarise, Stages: l.stages(), Legend: legend}, nil
	},
}

func main() { example.Main() }
