package engine

import (
	"math"
	"time"
)

// Never is a time that does not come.
const Never = time.Duration(math.MaxInt64)

// Clock is the plugin's time. A frame covers the time from Now to Now+Step.
type Clock struct {
	// Frame is the number of updates that have ended.
	Frame int64
	Now   time.Duration
	// Step is the length of this frame, or between updates of the last one.
	Step time.Duration
	// Seconds is Step as tasks see it.
	Seconds float64
	// Rate is the number of fixed steps in a second.
	Rate int
}

// Fixed returns the length of the coming frame at the fixed rate. The steps differ
// by a nanosecond, so that any Rate of them in a row make exactly one second.
func (c *Clock) Fixed() (step time.Duration, seconds float64) {
	rate := time.Duration(c.Rate)
	part := time.Duration(c.Frame) % rate
	return (part+1)*time.Second/rate - part*time.Second/rate, 1 / float64(c.Rate)
}

// Tick ends the frame.
func (c *Clock) Tick() {
	c.Frame++
	c.Now = Later(c.Now, c.Step)
}
