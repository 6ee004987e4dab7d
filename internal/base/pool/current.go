package pool

import "runtime"

// Go gives a goroutine no storage of its own, so the number of a worker is written in its call stack: worker n does its job n calls deep.

//go:noinline
func nest(depth, worker int, job func(int)) {
	if depth > 0 {
		nest(depth-1, worker, job)
	} else {
		job(worker)
	}
}

// nested is the place to which each of those calls returns.
var nested = func() uintptr {
	var stack [2]uintptr
	nest(1, 0, func(int) { runtime.Callers(2, stack[:]) })
	return stack[1]
}()

// Current returns the number of the worker that calls it, from within a job.
func Current() (worker int) {
	var stack [32]uintptr
	for skip, found := 2, len(stack); found == len(stack); skip += found {
		found = runtime.Callers(skip, stack[:])
		for _, place := range stack[:found] {
			if place == nested {
				worker++
			}
		}
	}
	return worker
}
