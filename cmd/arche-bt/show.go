package main

import (
	"flag"
	"fmt"
	"io"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/cmd/arche-bt/internal/diagram"
)

var renderers = map[string]func(*blueprint.Tree) string{
	"text": (*blueprint.Tree).String, "mermaid": diagram.Mermaid, "dot": diagram.DOT,
}

func defineShow(flags *flag.FlagSet) action {
	format := flags.String("format", "text", "text, mermaid or dot")
	options := treeFlags(flags)
	return func(paths []string, stdout, _ io.Writer) error {
		render := renderers[*format]
		if render == nil {
			return wrongCall(fmt.Sprintf("-format is %q, but must be text, mermaid or dot", *format))
		}
		file, err := openSound(paths, options)
		if err != nil {
			return err
		}
		_, err = io.WriteString(stdout, render(file.Tree))
		return err
	}
}
