package main

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/archebt/arche-bt/inspector"
)

func defineEdit(flags *flag.FlagSet) action {
	cataloguePath := flags.String("catalogue", "", "offer and check the leaves, ports and keys of this `file`, which a game exports")
	address := addressFlag(flags)
	options := treeFlags(flags)
	return func(paths []string, stdout, stderr io.Writer) error {
		if len(paths) != 1 {
			return wrongCall("name one folder, or one tree file, which need not exist yet")
		}
		catalogue, err := openCatalogue(*cataloguePath)
		if err != nil {
			return err
		}
		editor, err := inspector.Edit(paths[0], catalogue,
			inspector.Root(options.Root), inspector.Main(options.Main), inspector.Registered(options.Registered...))
		if err != nil {
			return err
		}
		if s, err := open(paths[0], options, catalogue); err == nil { // the page tells of errors
			s.print(stderr, s.Warnings)
		}
		return serve(editor, *address, paths[0], func() {
			fmt.Fprintf(stdout, "Open %s to edit %s. Ctrl-C stops the editor.\n", editor.URL(), paths[0])
		})
	}
}

func addressFlag(flags *flag.FlagSet) *string {
	return flags.String("serve", "", "listen at this `address`; port 0 is any free one\n"+
		"(default a port of localhost that depends on the file, so that an open page outlasts a restart)")
}

// serve shows the page for a file until Ctrl-C.
func serve(page *inspector.Inspector, address, path string, announce func()) error {
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := listen(page, address, path); err != nil {
		return err
	}
	announce()
	<-interrupt.Done()
	return page.Close()
}

func listen(editor *inspector.Inspector, address, path string) error {
	if address != "" {
		return editor.Listen(address)
	}
	// These lie below the ports that systems give to outgoing connections.
	const firstPort, ports = 20_000, 10_000
	absolute, _ := filepath.Abs(path) // the editor has found the file
	if editor.Listen(fmt.Sprint("localhost:", firstPort+crc32.ChecksumIEEE([]byte(absolute))%ports)) == nil {
		return nil
	}
	return editor.Listen("localhost:0")
}
