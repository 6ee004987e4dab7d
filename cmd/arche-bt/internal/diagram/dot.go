package diagram

import (
	"fmt"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

var (
	dotStyles = map[style]string{
		branch:    `shape=box, style=filled, fillcolor="#eeeeee"`,
		leaf:      `shape=box, style="filled,rounded", fillcolor="#dbeafe"`,
		condition: `shape=ellipse, style=filled, fillcolor="#fef3c7"`,
		state:     `shape=box, style="filled,rounded,bold", fillcolor="#dcfce7"`,
		call:      `shape=box, peripheries=2`,
	}
	dotArrows = map[arrowKind]string{
		toChild:  `arrowhead=none`,
		toState:  `color="#15803d", fontcolor="#15803d"`,
		toCallee: `style=dashed`,
	}
	// Graphviz reads HTML entities even in a quoted string.
	dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
)

func dotLabel(lines ...string) string {
	return `label="` + escape(lines, `\n`, dotEscapes.Replace) + `"`
}

// DOT is [Mermaid] in the language of Graphviz.
func DOT(trees []*blueprint.Tree) string {
	g := newGraph(trees)
	var text strings.Builder
	text.WriteString("digraph {\n  graph [ordering=out, fontname=Helvetica]\n  node [fontname=Helvetica]\n  edge [fontname=Helvetica, fontsize=11]\n")
	for i, group := range g.groups {
		fmt.Fprintf(&text, "  subgraph cluster%d {\n    graph [%s, labeljust=l, color=gray]\n", i, dotLabel(group.title))
		for _, box := range group.boxes {
			fmt.Fprintf(&text, "    %s [%s, %s]\n", box.id, dotLabel(box.lines...), dotStyles[box.style])
		}
		text.WriteString("  }\n")
	}
	for _, arrow := range g.arrows {
		attributes := dotArrows[arrow.arrowKind]
		if arrow.lines != nil { // padded, since Graphviz lets neighbouring labels touch
			attributes = `label="  ` + escape(arrow.lines, `  \n  `, dotEscapes.Replace) + `  ", ` + attributes
		}
		fmt.Fprintf(&text, "  %s -> %s [%s]\n", arrow.from, arrow.to, attributes)
	}
	return text.String() + "}\n"
}
