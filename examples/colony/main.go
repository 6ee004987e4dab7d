// Colony is a game whose every decision is in the folder trees: colonists with needs, jobs that
// stations and tools offer, reservations, squads and raids. Its Go is the world and seven general leaves.
//
// To change it while it runs, edit or add files in that folder during
//
//	go run ./examples/colony -watch examples/colony/trees
//
// With -serve :7070 as well, the inspector shows the game, and edits and saves the files.
package main

import (
	"embed"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/archebt/arche-bt/examples/internal/harness"
)

//go:embed trees
var builtIn embed.FS

// watched is the value of -watch.
var watched string

var example = harness.Example{
	Name: "colony", About: "needs, jobs, squads and raids, all decided in a folder of tree files",
	Agents: villagers, Frames: 45 * harness.Rate, Saves: true,
	Flags: func(flags *flag.FlagSet) {
		flags.StringVar(&watched, "watch", "", "take the trees from this `folder`, run in real time, and follow edits to it")
	},
	New: func(s harness.Settings) (*harness.Game, error) {
		if watched != "" {
			return newColony(s).watch(watched)
		}
		return newColony(s).runOn(builtIn, "trees")
	},
}

func main() { example.Main() }

func (c *colony) runOn(files fs.FS, folder string) (*harness.Game, error) {
	if err := c.ai.LoadFolder(files, folder); err != nil {
		return nil, err
	}
	return &harness.Game{
		Stages:   []harness.Stage{{Title: "colony", World: &c.world, AI: c.ai, Size: c.size, Draw: c.draw}},
		Legend:   legend,
		Populate: c.populate,
		Update:   c.update,
		Summary:  c.summary,
	}, nil
}

func (c *colony) watch(folder string) (*harness.Game, error) {
	files := os.DirFS(folder)
	game, err := c.runOn(files, ".")
	if err != nil {
		return nil, fmt.Errorf("cannot run %s:\n%w", folder, err)
	}
	c.ai.WatchFolder(files, ".", nil)
	game.Files = []string{folder}
	game.RealTime = true
	return game, nil
}

func (c *colony) summary(out io.Writer) {
	var all Store
	for _, store := range c.stores.All() {
		all = Store{all.Food + store.Food, all.Grain + store.Grain, all.Wood + store.Wood, all.Stolen + store.Stolen}
	}
	fmt.Fprintf(out, "In store: %d food, %d grain, %d wood. Lost to raiders: %d food.\n", all.Food, all.Grain, all.Wood, all.Stolen)
}
