package treefile

import (
	"fmt"
	"io/fs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// LoadFolder reads the trees that a game would install, with their calls of each other by name.
// The error is a [blueprint.Problems].
func LoadFolder(fsys fs.FS, folder string) ([]*blueprint.Tree, error) {
	trees, err := blueprint.LoadFolder(fsys, folder)
	if err != nil {
		return nil, err
	}
	named := map[string]*blueprint.Tree{}
	var problems blueprint.Problems
	for _, tree := range trees {
		if first := named[tree.Name]; first != nil {
			message := fmt.Sprintf("a second tree is named %.60q; the first is in %q", tree.Name, first.Source.File)
			problems = append(problems, blueprint.Problem{Source: tree.Source, Message: message})
		}
		named[tree.Name] = tree
	}
	if problems == nil {
		problems = program.Link(trees, func(string) *blueprint.Tree { return nil })
	}
	if problems != nil {
		return nil, problems
	}
	return trees, nil
}
