package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/archebt/arche-bt/cmd/arche-bt/internal/sim"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

func defineSim(flags *flag.FlagSet) action {
	scriptPath := flags.String("script", "", "the `file` that says how each leaf behaves (default: all succeed, tasks after one frame)")
	asJSON := flags.Bool("json", false, "print a JSON object for each frame")
	frames := 0
	flags.Func("frames", fmt.Sprintf("stop after `N` frames (default the script's, or else %d)", sim.DefaultFrames), func(text string) (err error) {
		if frames, err = strconv.Atoi(text); err != nil || frames < 1 {
			return wrongCall("it must be a whole number, 1 or more")
		}
		return nil
	})
	options := treeFlags(flags)
	return func(paths []string, stdout, stderr io.Writer) error {
		file, err := openSound(paths, options)
		if err != nil {
			return err
		}
		script, err := openScript(*scriptPath)
		if err != nil {
			return err
		}
		if frames > 0 {
			script.Frames, script.Unbounded = frames, true
		}
		simulation, err := sim.New(file.Tree, script)
		if err != nil {
			return file.Locate(err)
		}
		for _, warning := range script.Unused(file.Tree) {
			fmt.Fprintf(stderr, "%s: warning: %s\n", *scriptPath, warning)
		}
		report := printTimeline
		if *asJSON {
			report = printEntries
		}
		return errors.Join(report(stdout, simulation.Frames()), simulation.Err())
	}
}

func openScript(path string) (script sim.Script, _ error) {
	if path == "" {
		return script, nil
	}
	data, err := treefile.ReadFile(path)
	if err != nil {
		return script, err
	}
	return sim.ParseScript(path, data)
}

func printEntries(w io.Writer, trace iter.Seq[sim.Entry]) error {
	buffer := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	for entry := range trace {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

// printTimeline leaves out the frames in which nothing changes.
func printTimeline(w io.Writer, trace iter.Seq[sim.Entry]) error {
	buffer := bufio.NewWriter(w)
	fmt.Fprintln(buffer, "frame")
	var last sim.Entry
	for entry := range trace {
		var events []string
		for _, part := range []struct {
			verb  string
			names []string
		}{
			{"stopped", tasksOnlyIn(last, entry)}, {"did", entry.Did}, {"started", tasksOnlyIn(entry, last)},
		} {
			if len(part.names) > 0 {
				events = append(events, part.verb+" "+list(part.names))
			}
		}
		if events != nil {
			fmt.Fprintf(buffer, "%5d  %s\n", entry.Frame, strings.Join(events, "; "))
		}
		last = entry
	}
	if last.Status != "running" {
		fmt.Fprintf(buffer, "%5d  the tree ended in %s\n", last.Frame, list([]string{last.Status}))
	} else if tasks := tasksOnlyIn(last, sim.Entry{}); tasks != nil {
		fmt.Fprintf(buffer, "%5d  the tree is still running %s\n", last.Frame, list(tasks))
	} else {
		fmt.Fprintf(buffer, "%5d  the tree is still running\n", last.Frame)
	}
	return buffer.Flush()
}

// tasksOnlyIn returns the names of the runs that are in one entry but not the other.
func tasksOnlyIn(entry, other sim.Entry) (names []string) {
	unmatched := map[string]int{}
	for _, run := range other.Running {
		unmatched[run]++
	}
	for _, run := range entry.Running {
		if unmatched[run]--; unmatched[run] < 0 {
			names = append(names, run[:strings.LastIndexByte(run, '@')])
		}
	}
	return names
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
