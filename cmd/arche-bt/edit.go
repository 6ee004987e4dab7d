package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/archebt/arche-bt/inspector"
)

func defineEdit(flags *flag.FlagSet) action {
	cataloguePath := flags.String("catalogue", "", "offer and check the leaves, ports and keys of this `file`, which a game exports")
	address := flags.String("serve", "localhost:0", "listen at this `address`; port 0 is any free one")
	root := flags.String("root", "", "the `folder` that references to other files cannot leave")
	return func(paths []string, stdout, _ io.Writer) error {
		if len(paths) != 1 {
			return wrongCall("name one tree file, which need not exist yet")
		}
		catalogue, err := openCatalogue(*cataloguePath)
		if err != nil {
			return err
		}
		editor, err := inspector.Edit(paths[0], catalogue, inspector.Root(*root))
		if err != nil {
			return err
		}
		interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		if err := editor.Listen(*address); err != nil {
			return err
		}
		fmt.Fprintf(stdout, "Open %s to edit %s. Ctrl-C stops the editor.\n", editor.URL(), paths[0])
		<-interrupt.Done()
		return editor.Close()
	}
}
