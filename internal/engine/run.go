package engine

import (
	"errors"
	"fmt"

	"github.com/archebt/arche-bt/internal/agents"
)

var errReset = errors.New("bttask: the world was reset inside a leaf, hook, listener or task system; reset it between updates")

// Free reports whether entities may be moved now.
func (b *Behaviours) Free() bool { return b.busy == 0 && !b.store.Locked() }

// Busy reports whether the engine is in the middle of something.
func (b *Behaviours) Busy() bool { return b.busy > 0 }

// Run does work that calls user code, with further orders made to wait. If that code panics, the
// agent at hand is stopped and work is called again, so it must go on after what it was doing.
// When all is done the first panic goes on, with its place. Its stack is still there for a crash to print.
func (b *Behaviours) Run(work func()) {
	b.busy++
	defer func() {
		defer func() { b.busy-- }()
		cause := recover()
		if cause == nil {
			return
		}
		fault := b.rescue(cause)
		for b.attached() && !b.attempt(work) {
		}
		panic(fault)
	}()
	for !b.untilAborted(work) {
	}
	if !b.attached() {
		panic(errReset)
	}
}

// untilAborted recovers only from the panic with which the machine leaves an agent that is gone.
func (b *Behaviours) untilAborted(work func()) (done bool) {
	defer func() {
		if b.machine.Aborted() {
			_ = recover()
			b.abandon()
		}
	}()
	work()
	return true
}

// attempt is for after a panic. The first is the one to report.
func (b *Behaviours) attempt(work func()) (done bool) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = b.rescue(cause)
		}
	}()
	work()
	return true
}

// rescue puts things in order after a panic, and returns the error to report.
func (b *Behaviours) rescue(cause any) (fault error) {
	b.store.Unlock()
	if !b.attached() {
		b.machine.Done()
		return errReset
	}
	b.machine.View().Expire()
	a, tree, node, attending := b.machine.At()
	switch _, isBlamed := cause.(*blamed); {
	case isBlamed:
		fault = cause.(error)
	case attending:
		fault = Blame(cause, tree.Path(node), a.Entity())
	default:
		fault = Blame(cause, "a listener or observer", agents.Entity{})
	}
	// Each hook is marked as called before it is, so every attempt gets further.
	for b.attached() && !b.tryToAbandon() {
		b.store.Unlock()
	}
	return fault
}

func (b *Behaviours) tryToAbandon() (done bool) {
	defer func() { _ = recover() }()
	b.abandon()
	return true
}

// abandon stops the agent at hand, if there is one, from wherever its step has got to.
func (b *Behaviours) abandon() {
	b.machine.Recovered()
	b.Deliver(b.machine.View()) // from the start hooks of a commit that was cut short
	if a, _, _, attending := b.machine.At(); attending && a.Is(agents.Started) {
		b.clearAway(b.machine.Abandon(), false)
	} else {
		b.dismiss(b.machine.Leftovers())
		b.endStep()
	}
}

// blamed is a panic whose place is known.
type blamed struct {
	place string
	cause error
}

func (e *blamed) Error() string { return "bttask: panic in " + e.place + ": " + e.cause.Error() }
func (e *blamed) Unwrap() error { return e.cause }

// Blame wraps the value of a panic with the place where it happened.
func Blame(cause any, place string, agent agents.Entity) error {
	err, isError := cause.(error)
	if !isError {
		err = fmt.Errorf("%v", cause)
	}
	if !agent.IsZero() {
		place += fmt.Sprintf(", agent %d (generation %d)", agent.ID(), agent.Generation())
	}
	return &blamed{place, err}
}
