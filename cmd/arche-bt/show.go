package main

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/cmd/arche-bt/internal/diagram"
)

var renderers = map[string]func([]*blueprint.Tree) string{
	"text": text, "mermaid": diagram.Mermaid, "dot": diagram.DOT,
}

func defineShow(flags *flag.FlagSet) action {
	format := flags.String("format", "text", "text, mermaid or dot")
	options := treeFlags(flags)
	return func(paths []string, stdout, stderr io.Writer) error {
		render := renderers[*format]
		if render == nil {
			return wrongCall(fmt.Sprintf("-format is %q, but must be text, mermaid or dot", *format))
		}
		file, err := openSound(paths, options)
		if err != nil {
			return err
		}
		file.print(stderr, file.Warnings)
		_, err = io.WriteString(stdout, render(withCallees(file.trees())))
		return err
	}
}

// withCallees returns each tree, followed by those that it calls, and none twice.
func withCallees(trees []*blueprint.Tree) (all []*blueprint.Tree) {
	seen := map[*blueprint.Tree]bool{}
	for _, main := range trees {
		for _, tree := range main.Trees() {
			if !seen[tree] {
				seen[tree], all = true, append(all, tree)
			}
		}
	}
	return all
}

func text(trees []*blueprint.Tree) string {
	var text strings.Builder
	for _, tree := range trees {
		alone := *tree
		alone.Root = withoutCallees(tree.Root)
		text.WriteString(alone.String())
	}
	return text.String()
}

func withoutCallees(n blueprint.Node) blueprint.Node {
	n.Tree, n.Children = nil, slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = withoutCallees(child)
	}
	return n
}
