package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttest"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

func defineSim(flags *flag.FlagSet) action {
	scriptPath := flags.String("script", "", "the `file` that says how each leaf behaves (default: all succeed, tasks after one frame)")
	asJSON := flags.Bool("json", false, "print a JSON object for each frame")
	frames := 0
	flags.Func("frames", fmt.Sprintf("stop after `N` frames (default the script's, or else %d)", bttest.DefaultFrames), func(text string) (err error) {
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
		tree, err := treeToRun(file)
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
		simulation, err := bttest.Simulate(tree, script)
		if err != nil {
			return file.Locate(err)
		}
		file.print(stderr, apartFromControlNodes(file.Warnings, tree))
		report := bttest.WriteTimeline
		if *asJSON {
			report = printEntries
		}
		err = report(stdout, simulation.Frames())
		for _, warning := range simulation.Warnings() {
			if warning.Source.File != "" {
				file.print(stderr, blueprint.Problems{warning})
			} else {
				warning.Source.File = cmp.Or(*scriptPath, paths[0])
				fmt.Fprintln(stderr, warning)
			}
		}
		return errors.Join(err, simulation.Err())
	}
}

// treeToRun lets the run nodes of a folder's tree choose among all of that.
func treeToRun(s source) (*blueprint.Tree, error) {
	trees := s.trees()
	if len(trees) > 1 {
		return nil, wrongCall(fmt.Sprintf("the folder has %d trees; choose one with -tree", len(trees)))
	}
	tree := *trees[0]
	tree.Subtrees = slices.Concat(s.folder, tree.Subtrees)
	return &tree, nil
}

// apartFromControlNodes leaves out the warnings about those, since the simulation tells what stands in for them.
func apartFromControlNodes(warnings blueprint.Problems, main *blueprint.Tree) blueprint.Problems {
	controls := map[blueprint.Source]bool{}
	for _, tree := range main.Trees() {
		for n := range tree.Nodes() {
			controls[n.Source] = controls[n.Source] || n.Kind == blueprint.KindLeaf && len(n.Children) > 0
		}
	}
	return slices.DeleteFunc(warnings, func(p blueprint.Problem) bool {
		return controls[p.Source] && strings.HasPrefix(p.Message, "control node")
	})
}

func openScript(path string) (*bttest.Script, error) {
	if path == "" {
		return &bttest.Script{}, nil
	}
	data, err := treefile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return bttest.ParseScript(path, data)
}

func printEntries(w io.Writer, trace iter.Seq[bttest.Frame]) error {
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
