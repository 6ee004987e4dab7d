// Command arche-bt checks, draws, converts and simulates behaviour trees. It
// reads arche-bt's own JSON, BehaviorTree.CPP's XML and the behavior3 editor's files.
//
// Run it without arguments for a list of commands. The exit status is 0 for
// success, 1 for a bad tree or other file, and 2 for a wrong call.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/internal/base/suggest"
)

// command is one word that may follow arche-bt.
type command struct {
	name, arguments, summary string
	// define declares the command's flags, and returns what to do once they are parsed.
	define func(flags *flag.FlagSet) action
}

// action gets the arguments that are not flags. Its error goes to stderr.
type action func(paths []string, stdout, stderr io.Writer) error

var commands = []command{
	{"check", "[-catalogue FILE] TREE...", "Report the errors of trees, and warn of nodes that cannot work as meant.", defineCheck},
	{"show", "[-format text|mermaid|dot] TREE", "Print a tree as text or as a diagram.", defineShow},
	{"convert", "TREE", "Print a tree as arche-bt's own JSON.", defineConvert},
	{"edit", "[-catalogue FILE] [-serve ADDR] TREE", "Edit a tree, or start a new one, in the browser.", defineEdit},
	{"replay", "[-serve ADDR] FILE", "Look through a game's recording in the browser.", defineReplay},
	{"sim", "[-script FILE] [-frames N] [-json] TREE", "Run a tree with scripted leaves, and print a timeline.", defineSim},
}

// wrongCall is the error of a command line that makes no sense.
type wrongCall string

func (e wrongCall) Error() string { return string(e) }

const (
	exitBadFile   = 1
	exitWrongCall = 2
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (status int) {
	if len(args) == 0 {
		listCommands(stderr)
		return exitWrongCall
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			listCommands(stdout)
			return 0
		}
		args = []string{args[1], "-h"}
	}
	var names []string
	for _, c := range commands {
		if c.name == args[0] {
			return c.run(args[1:], stdout, stderr)
		}
		names = append(names, c.name)
	}
	fmt.Fprintf(stderr, "arche-bt: there is no command %q%s\n", args[0], suggest.Hint(args[0], names))
	listCommands(stderr)
	return exitWrongCall
}

func listCommands(w io.Writer) {
	fmt.Fprint(w, "Usage:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  arche-bt %s %s\n      %s\n", c.name, c.arguments, c.summary)
	}
	fmt.Fprint(w, "\nA TREE is a file of arche-bt, BehaviorTree.CPP or the behavior3 editor.\n",
		"For check, show and sim it may also be a folder of arche-bt's files.\n",
		"\"arche-bt help COMMAND\" lists all the flags of a command.\n")
}

func (c command) run(args []string, stdout, stderr io.Writer) (status int) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.define(flags)
	paths, err := parse(flags, args)
	if err == nil {
		err = act(paths, stdout, stderr)
	}
	usage := fmt.Sprintf("Usage: arche-bt %s %s\n", c.name, c.arguments)
	switch _, isWrongCall := errors.AsType[wrongCall](err); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "%s\n%s\n\n", usage, c.summary)
		flags.SetOutput(stdout)
		flags.PrintDefaults()
	case isWrongCall:
		fmt.Fprintf(stderr, "arche-bt %s: %v\n%s", c.name, err, usage)
		return exitWrongCall
	case err != nil:
		fmt.Fprintln(stderr, err)
		return exitBadFile
	}
	return 0
}

// parse accepts flags after file names too, where package flag would take them for more names.
func parse(flags *flag.FlagSet, args []string) (paths []string, _ error) {
	var afterDashes []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, afterDashes = args[:i], args[i+1:]
	}
	for {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			return nil, err
		case err != nil:
			return nil, wrongCall(err.Error() + nearestFlag(flags, err))
		case flags.NArg() == 0:
			return append(paths, afterDashes...), nil
		}
		paths, args = append(paths, flags.Arg(0)), flags.Args()[1:]
	}
}

func nearestFlag(flags *flag.FlagSet, err error) string {
	_, unknown, isUnknown := strings.Cut(err.Error(), "not defined: ")
	if !isUnknown {
		return ""
	}
	var names []string
	flags.VisitAll(func(f *flag.Flag) { names = append(names, "-"+f.Name) })
	return suggest.Hint(unknown, names)
}
