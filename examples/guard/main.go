// Guard runs guards on a tree that is loaded from JSON.
//
// The programmer's part is leaves.go, and the designer's is guard.json.
// To change the guards while they run, edit that file during
//
//	go run ./examples/guard -watch examples/guard/guard.json
//
// With -serve :7070 as well, the inspector edits and saves that file.
package main

import (
	"embed"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
)

//go:embed guard.json
var builtIn embed.FS

// watched is the value of -watch.
var watched string

var example = harness.Example{
	Name: "guard", About: "guards that chase and attack intruders, on a tree from a JSON file",
	Agents: 9, Frames: 1200, Saves: true,
	Flags: func(flags *flag.FlagSet) {
		flags.StringVar(&watched, "watch", "", "take the tree from this `file`, run in real time, and follow edits to it")
	},
	New: func(s harness.Settings) (*harness.Game, error) {
		if watched != "" {
			return watch(newGame(s), watched)
		}
		source, err := blueprint.Load(builtIn, "guard.json")
		if err != nil {
			return nil, err
		}
		return newGame(s).runOn(source)
	},
}

func main() { example.Main() }

// runOn compiles a tree for the guards. The error names every node that does not fit the leaves.
func (g *game) runOn(source *blueprint.Tree) (*harness.Game, error) {
	tree, err := g.ai.Compile(source)
	if err != nil {
		return nil, err
	}
	return &harness.Game{
		Populate: func() error {
			g.populate(tree)
			return nil
		},
		Update: func() error {
			g.update()
			return nil
		},
		Stages: g.stages(), Legend: legend,
	}, nil
}

func watch(g *game, file string) (*harness.Game, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	folder, name := filepath.Split(file)
	run, err := g.follow(blueprint.Watch(os.DirFS(folder), name, blueprint.Load), os.Stderr)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s:\n%w", file, err)
	}
	run.Files = []string{file}
	return run, nil
}

// follow runs the guards on the tree in a file, and reloads it whenever it is saved.
func (g *game) follow(watcher *blueprint.Watcher, log io.Writer) (*harness.Game, error) {
	source, err := watcher.Poll() // The first poll always loads.
	if err != nil {
		return nil, err
	}
	run, err := g.runOn(source)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(log, "following the file; Ctrl-C ends the run")

	run.RealTime = true
	run.Update = func() error {
		if reloaded, err := reload(g.ai, watcher); err != nil {
			fmt.Fprintf(log, "the old tree runs on:\n%v\n", err)
		} else if reloaded {
			fmt.Fprintln(log, "reloaded")
		}
		g.update()
		if g.ai.Frame()%harness.Rate == 0 {
			g.writeStatus(log)
		}
		return nil
	}
	return run, nil
}

// reload hands the plugin the edited tree, if there is one. Guards carry on with what they were doing.
func reload(ai *bttask.Plugin, watcher *blueprint.Watcher) (reloaded bool, err error) {
	source, err := watcher.Poll()
	if source == nil {
		return false, err
	}
	err = ai.Reload(source)
	return err == nil, err
}
