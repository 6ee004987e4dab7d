package proof

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const (
	rate = 10
	step = time.Second / rate

	running blueprint.Outcome = ""
	success                   = blueprint.Success
	failure                   = blueprint.Failure
	odd     blueprint.Outcome = "odd"
	// stuck is a failure with a name.
	stuck blueprint.Outcome = "stuck"

	// Of the events, one has data, and one waits for a node that wants it.
	withData, lasting = "horn", "drum"
	lastsFor          = 3 * step
)

var (
	outcomes   = []blueprint.Outcome{success, failure, success, odd, success, stuck}
	eventNames = []string{"bell", withData, lasting}
)

// Every agent has a Body. A Purse comes and goes, so that keys can be absent.
type (
	Body  struct{ Name, Mood int }
	Purse struct{ Coins int }
)

// ports is the type of every leaf. The tag tells one node from another.
type ports struct {
	Tag int `bt:"tag"`
	In  int `bt:"in"`
	Out int `bt:"out,out"`

	Left  int `bt:"-"`
	Who   int `bt:"-"`
	Stamp int `bt:"-"`
}

// sunny is the tag of the one condition that has no ports.
const sunny = 1001

// actor is what one agent's leaves do, whichever engine calls them. It is a function
// of the frame and of the calls so far, so a call that is out of place shows.
type actor struct {
	name, frame, calls int
	// log has the calls of this frame. The runs of task systems have no order, and are kept apart.
	log, ran []string
	// owed has the stamp of each task that is yet to be stopped, and of each scope that is held.
	owed   map[int]string
	stamps int
	// tags has that of each scope that is held, by its stamp.
	tags   map[int]int
	faults []string
	// trail, which all the actors of a world share, has the name of each that was called.
	trail *[]int
	// spy, if not nil, hears of each call that changes something.
	spy func(what string, p *ports)
}

func newActor(name, frame int, trail *[]int) *actor {
	return &actor{name: name, frame: frame, owed: map[int]string{}, tags: map[int]int{}, trail: trail}
}

func (a *actor) roll(sides int, salts ...int) int {
	z := uint64(a.name)
	for _, salt := range salts {
		z = mix(z + uint64(salt) + golden)
	}
	return int(z % uint64(sides))
}

func (a *actor) note(what string, p *ports, detail any) {
	a.calls++
	*a.trail = append(*a.trail, a.name)
	a.log = append(a.log, fmt.Sprintf("%s %d(%d) %v", what, p.Tag, p.In, detail))
	a.tell(what, p)
}

func (a *actor) tell(what string, p *ports) {
	if a.spy != nil {
		a.spy(what, p)
	}
}

// holds is steady for a few frames, unless the tag makes it follow the other leaves.
func (a *actor) holds(p *ports) bool {
	p.Out = a.roll(4, p.Tag, a.frame)
	if p.Tag%3 == 0 {
		return a.roll(3, p.Tag, a.calls) > 0
	}
	return a.roll(3, p.Tag, p.In, a.frame/(1+p.Tag%5)) > 0
}

func (a *actor) read(p *ports) bool {
	a.noteReading(p)
	return a.holds(p)
}

func (a *actor) noteReading(p *ports) { a.log = append(a.log, fmt.Sprint("read ", p.Tag)) }

func (a *actor) act(p *ports) blueprint.Outcome {
	ok := []blueprint.Outcome{failure, stuck, success}[min(a.roll(8, p.Tag, a.frame), 2)]
	p.Out = (p.In + 1) % 4
	a.note("act", p, ok)
	return ok
}

func (a *actor) score(p *ports) float64 {
	a.log = append(a.log, fmt.Sprint("score ", p.Tag))
	return []float64{0, 1, 1, -2, math.Inf(1), math.NaN()}[a.roll(6, p.Tag, a.frame)]
}

func (a *actor) open(what string, p *ports) {
	a.stamps++
	p.Who, p.Stamp, a.owed[a.stamps] = a.name, a.stamps, what
	a.note("open "+what, p, p.Stamp)
}

func (a *actor) close(what string, p *ports, outcome blueprint.Outcome) {
	if a.owed[p.Stamp] != what {
		a.faults = append(a.faults, fmt.Sprintf("%s %+v was closed, but is not open", what, *p))
	}
	delete(a.owed, p.Stamp)
	delete(a.tags, p.Stamp)
	a.note("close "+what, p, fmt.Sprint(p.Stamp, " ", outcome))
}

// start returns the outcome of a task that ends in its start hook.
func (a *actor) start(p *ports) blueprint.Outcome {
	a.open("task", p)
	if p.Left = a.roll(6, p.Tag, a.frame); p.Left == 0 {
		return a.end(p)
	}
	return running
}

func (a *actor) work(p *ports, seconds float64) blueprint.Outcome {
	a.ran = append(a.ran, fmt.Sprintf("work %d for %.3f", p.Stamp, seconds))
	a.tell("work", p)
	if p.Left--; p.Left == 0 {
		return a.end(p)
	}
	return running
}

func (a *actor) end(p *ports) blueprint.Outcome {
	p.Out = a.roll(4, p.Stamp)
	return outcomes[a.roll(len(outcomes), p.Tag, p.Stamp)]
}

func (a *actor) isDone(tag int) bool { return a.roll(3, tag, a.frame) == 0 }

// enter refuses by chance, and whenever a scope with the same even tag is held.
func (a *actor) enter(p *ports) blueprint.Outcome {
	p.Out = a.roll(4, p.Tag, a.frame)
	if roll := a.roll(10, p.Tag, a.frame, a.calls); roll < 2 || p.Tag%2 == 0 && slices.Contains(slices.Collect(maps.Values(a.tags)), p.Tag) {
		a.note("refuse", p, "")
		return []blueprint.Outcome{failure, stuck}[roll%2]
	}
	a.open("scope", p)
	a.tags[p.Stamp] = p.Tag
	return success
}

// decide is a control node that counts its turns in Left.
func (a *actor) decide(p *ports, turn bttask.Turn) (child int, end blueprint.Outcome) {
	p.Left++
	p.Out = p.Left % 4
	a.note("decide", p, fmt.Sprint(p.Left, turn.Child, turn.Children, turn.Outcome))
	if turn.Child >= 0 && a.roll(3, p.Tag, p.Left) == 0 {
		return 0, turn.Outcome
	}
	return a.roll(turn.Children, p.Tag, p.Left, a.frame), running
}

// nextFrame returns the calls of the frame that is over.
func (a *actor) nextFrame() []string {
	slices.Sort(a.ran)
	calls := append(a.log, a.ran...)
	a.log, a.ran = nil, nil
	a.frame++
	return calls
}

// splitMix is the random stream that [bttask.Plugin.Reseed] promises.
type splitMix uint64

const golden = 0x9e3779b97f4a7c15

func (s *splitMix) Uint64() uint64 {
	*s += golden
	return mix(uint64(*s))
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
