package agents

import (
	"fmt"
	"math"
	"time"
)

// Never is a time that does not come.
const Never = time.Duration(math.MaxInt64)

// Later returns t+d, or [Never] if that overflows.
func Later(t, d time.Duration) time.Duration {
	if d > 0 && t+d < t {
		return Never
	}
	return t + d
}

// Clock is the plugin's time. A frame covers the time from Now to Now+Step.
type Clock struct {
	now  Reading
	rate Rate
}

// Rate is the length of a fixed step, as a fraction: so many Steps take a Period.
type Rate struct {
	Steps  int64
	Period time.Duration
}

// PerSecond returns the rate for a number of steps in a second, which need not be whole.
func PerSecond(steps float64) Rate {
	if steps = min(max(steps, 1e-9), 1e9); steps == math.Floor(steps) {
		return Rate{int64(steps), time.Second}
	}
	return Rate{1, time.Duration(math.Round(float64(time.Second) / steps))}
}

// SetRate changes the fixed step.
func (c *Clock) SetRate(rate Rate) {
	if c.rate = rate; c.now.Frame == 0 {
		c.BeginFixed()
	}
}

// Reading is all that a clock shows.
type Reading struct {
	// Frame is the number of updates that have ended.
	Frame int64         `json:"frame"`
	Now   time.Duration `json:"now"`
	// Step is the length of this frame, or between updates of the last one.
	Step time.Duration `json:"step"`
	// Seconds is Step as tasks see it. At a fixed rate it is the same in every frame, which Step is not.
	Seconds float64 `json:"seconds"`
}

// Read returns what the clock shows.
func (c *Clock) Read() Reading { return c.now }

// Set restores what [Clock.Read] returned.
func (c *Clock) Set(r Reading) { c.now = r }

// Begin sets the length of the coming frame. It panics, and changes nothing, if that would take the clock past its end.
func (c *Clock) Begin(step time.Duration) {
	if Later(c.now.Now, step) == Never {
		panic(fmt.Sprintf("bttask: a frame of %v would take the clock from %v past its end, at 292 years; let a shorter step stand for the real one", step, c.now.Now))
	}
	c.now.Step, c.now.Seconds = step, step.Seconds()
}

// BeginFixed is [Clock.Begin] at the fixed rate. The steps differ by
// a nanosecond, so that those of a period add up to exactly that.
func (c *Clock) BeginFixed() {
	c.Begin(c.rate.start(c.now.Frame+1) - c.rate.start(c.now.Frame))
	c.now.Seconds = c.rate.Period.Seconds() / float64(c.rate.Steps)
}

// lastFixed returns how long the last so many frames were, if they were at the fixed rate.
func (c *Clock) lastFixed(frames int) time.Duration {
	return c.rate.start(c.now.Frame) - c.rate.start(c.now.Frame-int64(frames))
}

// start returns the time at which a frame begins.
func (r Rate) start(frame int64) time.Duration {
	return time.Duration(frame/r.Steps)*r.Period + time.Duration(frame%r.Steps)*r.Period/time.Duration(r.Steps)
}

// Tick ends the frame.
func (c *Clock) Tick() {
	c.now.Frame++
	c.now.Now += c.now.Step
}
