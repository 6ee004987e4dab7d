// Package harness is the program around each example: its flags, its loop,
// its report, its animation and its saves.
package harness

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

// Rate is the number of frames in a second, which is also the plugin's default.
const Rate = 60

// Example describes a program.
type Example struct {
	Name, About string
	// Agents and Frames are the defaults of their flags.
	Agents, Frames int
	// Saves adds -save and -load, and ends the report with a digest.
	// All the game's state must then be in components and resources.
	Saves bool
	// Flags, if set, adds flags of the example's own.
	Flags func(*flag.FlagSet)
	// New makes the worlds, registers the leaves and compiles the trees, but creates no entity.
	New func(Settings) (*Game, error)
}

// Settings are what a game is made from.
type Settings struct {
	Agents int
	Seed   uint64
	// Workers changes nothing in a run, so a save leaves it out.
	Workers int `json:"-"`
}

// Options returns those of the plugin that the settings stand for, and any more.
func (s Settings) Options(more ...bttask.PluginOption) []bttask.PluginOption {
	return append([]bttask.PluginOption{bttask.Seed(s.Seed), bttask.Workers(max(s.Workers, 1))}, more...)
}

// Game is an example that is ready to run.
type Game struct {
	// Stages are drawn side by side. Several may show the same world.
	Stages []Stage
	Legend []picture.Key
	// Populate creates the entities. It is not called when a save is loaded.
	Populate func() error
	// Update runs one frame of every world.
	Update func() error
	// Summary, if set, adds to the report.
	Summary func(io.Writer)
	// Finish, if set, is called last, for work that may fail. It adds to the report too.
	Finish func(io.Writer) error
	// Files are the tree files that the inspector may write.
	Files []string
	// RealTime runs the game at [Rate], and until it is interrupted unless -frames is given.
	RealTime bool
}

// Stage is a world, and the picture of it from the origin to Size.
type Stage struct {
	Title string
	World *ecs.World
	AI    *bttask.Plugin
	Size  space.Vec2
	Draw  func(*picture.Canvas)
}

// Main runs the example as a program.
func (e Example) Main() {
	if err := e.Run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", e.Name, err)
		os.Exit(1)
	}
}

// Run runs the example with command-line arguments, and writes its report.
func (e Example) Run(args []string, out io.Writer) error {
	o, err := e.parse(args, out)
	if errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}
	game, err := e.start(&o)
	if err != nil {
		return err
	}

	recordings := record(game, o)
	for _, r := range recordings {
		defer r.WriteOnPanic(r.file)
	}
	server, err := newServer(game, o.serve, out)
	if err != nil {
		return err
	}
	defer server.close()

	report := newReport(game)
	camera := newCamera(game, o)
	clock := game.Stages[0].AI
	began := clock.Now()
	frames, err := play(game, o, camera, server)
	if err != nil {
		return errors.Join(err, writeRecordings(recordings, out))
	}

	fmt.Fprintf(out, "%s: %d agents, %d frames (%s), seed %d\n", e.Name, o.Agents, frames, picture.Time(clock.Now()-began, 1), o.Seed)
	report.write(out)
	if game.Summary != nil {
		fmt.Fprintln(out)
		game.Summary(out)
	}
	if e.Saves {
		err = e.finish(game, o, out)
	}
	if err = errors.Join(err, camera.write(), writeRecordings(recordings, out)); err != nil || game.Finish == nil {
		return err
	}
	return game.Finish(out)
}

// start makes the game, from a save if there is one, which then decides the settings.
func (e Example) start(o *options) (*Game, error) {
	if o.load != "" {
		return e.load(o)
	}
	game, err := e.New(o.Settings)
	if err != nil {
		return nil, err
	}
	return game, game.Populate()
}
