package agents

import (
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
	now Reading
	// rate is the number of fixed steps in a second.
	rate int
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

// Begin sets the length of the coming frame.
func (c *Clock) Begin(step time.Duration) { c.now.Step, c.now.Seconds = step, step.Seconds() }

// BeginFixed is [Clock.Begin] at the fixed rate. The steps differ by
// a nanosecond, so that any rate of them in a row make exactly one second.
func (c *Clock) BeginFixed() {
	rate := time.Duration(c.rate)
	part := time.Duration(c.now.Frame) % rate
	c.now.Step, c.now.Seconds = (part+1)*time.Second/rate-part*time.Second/rate, 1/float64(c.rate)
}

// Tick ends the frame.
func (c *Clock) Tick() {
	c.now.Frame++
	c.now.Now = Later(c.now.Now, c.now.Step)
}
