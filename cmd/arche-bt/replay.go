package main

import (
	"flag"
	"fmt"
	"io"

	"github.com/archebt/arche-bt/inspector"
)

func defineReplay(flags *flag.FlagSet) action {
	address := addressFlag(flags)
	return func(paths []string, stdout, stderr io.Writer) error {
		if len(paths) != 1 {
			return wrongCall("name one recording")
		}
		debugger, err := inspector.Replay(paths[0])
		if err != nil {
			return err
		}
		if lost := debugger.Lost(); lost > 0 {
			fmt.Fprintf(stderr, "%s: the recording is cut short, and lacks %d of its earliest frames\n", paths[0], lost)
		}
		return serve(debugger, *address, paths[0], func() {
			fmt.Fprintf(stdout, "Open %s to look through %s. Ctrl-C stops it.\n", debugger.URL(), paths[0])
		})
	}
}
