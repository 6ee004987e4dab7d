package diagram

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/archebt/arche-bt/blueprint"
)

var (
	mermaidStyles = map[style]string{branch: `[%s]`, leaf: `(%s)`, condition: `{{%s}}`, state: `([%s])`, call: `[[%s]]`}
	mermaidArrows = map[arrowKind]string{toChild: `---`, toState: `==>`, toCallee: `-.->`}
	// Even a quoted label is read as HTML, Markdown, icons and formulae, so every ASCII
	// sign that is not known to be harmless becomes an entity. So does the last character
	// of what would be a list item, a link or a direction, and the two with which
	// Mermaid's own placeholders for entities begin.
	mermaidMarkup = regexp.MustCompile(`(?i)[^[:alnum:] =,.(){}\x{80}-\x{10FFFF}]|^\s*\d+[.)]|www\.|direction\pZ|[\x{FB02}¶]`)
)

func mermaidLabel(lines ...string) string {
	return `"` + escape(lines, "<br>", func(text string) string {
		return mermaidMarkup.ReplaceAllStringFunc(text, func(markup string) string {
			last, size := utf8.DecodeLastRuneInString(markup)
			escaped := fmt.Sprintf("%s#%d;", markup[:len(markup)-size], last)
			if strings.ContainsRune("$:\uFB02¶", last) {
				// These are found even among entities, so a space of no width breaks them up.
				return escaped + "#8203;"
			}
			return escaped
		})
	}) + `"`
}

// joinLoops makes one arrow of all that lead from a state to itself, since Mermaid 11 draws only the last.
func joinLoops(arrows []arrow) (joined []arrow) {
	loops := map[string]int{}
	for _, next := range arrows {
		if next.from == next.to {
			if i, seen := loops[next.from]; seen {
				joined[i].lines = append(append(joined[i].lines, "or"), next.lines...)
				continue
			}
			loops[next.from] = len(joined)
		}
		joined = append(joined, next)
	}
	return joined
}

// Mermaid returns trees, which include all that they call, as a Mermaid flowchart.
func Mermaid(trees []*blueprint.Tree) string {
	g := newGraph(trees)
	var text strings.Builder
	text.WriteString("flowchart TD\n")
	for i, group := range g.groups {
		fmt.Fprintf(&text, "  subgraph tree%d[%s]\n    direction TB\n", i, mermaidLabel(group.title))
		for _, box := range group.boxes {
			fmt.Fprintf(&text, "    %s"+mermaidStyles[box.style]+"\n", box.id, mermaidLabel(box.lines...))
		}
		text.WriteString("  end\n")
	}
	for _, arrow := range joinLoops(g.arrows) {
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
