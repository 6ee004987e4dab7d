package bttest

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/archebt/arche-bt/blueprint"
)

// Frame describes the end of one. As JSON, it is a line of "arche-bt sim -json".
type Frame struct {
	Number int `json:"frame"`
	// Did holds the actions that were called, in order.
	Did []string `json:"did"`
	// Running holds "name@start frame" for each task, sorted.
	Running []string `json:"running"`
	// Status is "running", the tree's outcome, or "stopped" if the agent has lost its tree.
	Status string `json:"status"`

	// set and raised are what the script did before it, and ran the actions and starts of tasks. All are in order.
	set, raised, ran []string
	stops            []leafEnd
}

const running, stopped = "running", "stopped"

type leafEnd struct {
	name string
	// outcome is empty for a task that was halted.
	outcome blueprint.Outcome
}

// tasks returns the names of those that are running.
func (f Frame) tasks() (names []string) {
	for _, run := range f.Running {
		names = append(names, run[:strings.LastIndexByte(run, '@')])
	}
	return names
}

// started returns the names of the tasks that began in the frame and are still running.
func (f Frame) started() (names []string) {
	for _, run := range f.Running {
		if name, isNew := strings.CutSuffix(run, "@"+strconv.Itoa(f.Number)); isNew {
			names = append(names, name)
		}
	}
	return names
}

// WriteTimeline prints a line for each frame in which something changes, and then how things stand.
func WriteTimeline(w io.Writer, frames iter.Seq[Frame]) error { return writeTimeline(w, frames, false) }

// writeTimeline can also say how each task came to stop.
func writeTimeline(w io.Writer, frames iter.Seq[Frame], withOutcomes bool) error {
	buffer := bufio.NewWriter(w)
	fmt.Fprintln(buffer, "frame")
	last := Frame{Status: running}
	for last = range frames {
		var stops, parts []string
		for _, end := range last.stops {
			if withOutcomes {
				end.name += " (" + string(cmp.Or(end.outcome, "halted")) + ")"
			}
			stops = append(stops, end.name)
		}
		slices.Sort(stops)
		for _, part := range []struct {
			verb  string
			names []string
		}{{"set", last.set}, {"raised", last.raised}, {"stopped", stops}, {"did", last.Did}, {"started", last.started()}} {
			if len(part.names) > 0 {
				parts = append(parts, part.verb+" "+list(part.names))
			}
		}
		if parts != nil {
			fmt.Fprintf(buffer, "%5d  %s\n", last.Number, strings.Join(parts, "; "))
		}
	}
	fmt.Fprintf(buffer, "%5d  %s\n", last.Number, last.standing())
	return buffer.Flush()
}

func (f Frame) standing() string {
	switch f.Status {
	case running:
		return strings.TrimSpace("the tree is still running " + list(f.tasks()))
	case stopped:
		return "the agent has no tree"
	}
	return "the tree ended in " + list([]string{f.Status})
}

// list quotes the names that would not read as one item on one line.
func list(names []string) string {
	names = slices.Clone(names)
	for i, name := range names {
		if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == ',' || r == ';' }) {
			names[i] = strconv.Quote(name)
		}
	}
	return strings.Join(names, ", ")
}
