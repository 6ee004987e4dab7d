package harness

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const mostAgents, mostWorkers = 1_000_000, 256

type options struct {
	Settings
	frames          int
	gif, save, load string
	serve, record   string
	// given holds the names of the flags on the command line.
	given map[string]bool
}

// parse reads the command line. For -help it writes the usage and returns [flag.ErrHelp].
func (e Example) parse(args []string, usage io.Writer) (options, error) {
	o := options{given: map[string]bool{}}
	flags := flag.NewFlagSet(e.Name, flag.ContinueOnError)
	flags.IntVar(&o.Agents, "agents", e.Agents, "the `number` of agents; the world grows with it")
	flags.IntVar(&o.frames, "frames", e.Frames, fmt.Sprintf("the `number` of frames to run, at %d a second", Rate))
	flags.Uint64Var(&o.Seed, "seed", 1, "the same `number` gives the same run")
	flags.IntVar(&o.Workers, "workers", 1, "the most goroutines to use; any `number` gives the same run")
	flags.StringVar(&o.gif, "gif", "", "write an animation to this `file`")
	flags.StringVar(&o.serve, "serve", "", "run in real time, with the inspector at this `address`, such as :7070")
	flags.StringVar(&o.record, "record", "", "write the latest steps of all agents to this `file`, for arche-bt replay")
	if e.Saves {
		flags.StringVar(&o.save, "save", "", "save the game to this `file` after the last frame")
		flags.StringVar(&o.load, "load", "", "carry on the game that is saved in this `file`")
	}
	if e.Flags != nil {
		e.Flags(flags)
	}

	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(usage, "%s: %s\n\n", e.Name, e.About)
		flags.SetOutput(usage)
		flags.PrintDefaults()
		return o, err
	} else if err != nil {
		return o, fmt.Errorf("%w; see -help", err)
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("%q is not a flag; see -help", flags.Arg(0))
	}
	flags.Visit(func(f *flag.Flag) { o.given[f.Name] = true })
	return o, o.check()
}

func (o options) check() error {
	switch {
	case o.Agents < 1 || o.Agents > mostAgents:
		return fmt.Errorf("-agents must be from 1 to %d, not %d", mostAgents, o.Agents)
	case o.Workers < 1 || o.Workers > mostWorkers:
		return fmt.Errorf("-workers must be from 1 to %d, not %d", mostWorkers, o.Workers)
	case o.frames < 1:
		return fmt.Errorf("-frames must be at least 1, not %d", o.frames)
	case o.load != "" && (o.given["agents"] || o.given["seed"]):
		return errors.New("-load takes the agents and the seed from the save; leave out -agents and -seed")
	}
	return errors.Join(CheckOutput("-gif", o.gif), CheckOutput("-save", o.save), CheckOutput("-record", o.record))
}

// CheckOutput catches a mistyped path before the run, and not after it.
func CheckOutput(flagName, file string) error {
	if file == "" {
		return nil
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return fmt.Errorf("%s needs a file, but %s is a folder", flagName, file)
	}
	if info, err := os.Stat(filepath.Dir(file)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: there is no folder %s", flagName, filepath.Dir(file))
	}
	return nil
}
