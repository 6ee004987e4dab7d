package diagram

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

var (
	mermaidStyles = map[style]string{branch: `[%s]`, leaf: `(%s)`, condition: `{{%s}}`, state: `([%s])`, call: `[[%s]]`}
	mermaidArrows = map[arrowKind]string{toChild: `---`, toState: `==>`, toCallee: `-.->`}
	// Even a quoted label is read as HTML, Markdown, icons and formulae, so every ASCII
	// sign that is not known to be harmless becomes an entity. So does the dot of
	// what would be a list item or a link.
	mermaidMarkup = regexp.MustCompile(`(?i)[^[:alnum:] =,.(){}\x{80}-\x{10FFFF}]|^\s*\d+[.)]|www\.`)
)

func mermaidLabel(lines ...string) string {
	return `"` + escape(lines, "<br>", func(text string) string {
		return mermaidMarkup.ReplaceAllStringFunc(text, func(markup string) string {
			if markup == "$" || markup == ":" {
				// Formulae and icons are found even among entities, so a space of no width breaks them up.
				return fmt.Sprintf("#%d;#8203;", markup[0])
			}
			last := len(markup) - 1
			return fmt.Sprintf("%s#%d;", markup[:last], markup[last])
		})
	}) + `"`
}

// Mermaid returns the tree as a Mermaid flowchart.
func Mermaid(tree *blueprint.Tree) string {
	g := newGraph(tree)
	var text strings.Builder
	text.WriteString("flowchart TD\n")
	for i, group := range g.groups {
		fmt.Fprintf(&text, "  subgraph tree%d[%s]\n    direction TD\n", i, mermaidLabel(group.title))
		for _, box := range group.boxes {
			fmt.Fprintf(&text, "    %s"+mermaidStyles[box.style]+"\n", box.id, mermaidLabel(box.lines...))
		}
		text.WriteString("  end\n")
	}
	for _, arrow := range g.arrows {
		line := mermaidArrows[arrow.arrowKind]
		if arrow.lines != nil {
			line += "|" + mermaidLabel(arrow.lines...) + "|"
		} else if arrow.rank > 0 { // Mermaid's layout does not keep children in order
			line += fmt.Sprintf("|%d|", arrow.rank)
		}
		fmt.Fprintf(&text, "  %s %s %s\n", arrow.from, line, arrow.to)
	}
	return text.String()
}
