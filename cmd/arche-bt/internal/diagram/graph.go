// Package diagram draws trees, and the calls between them, as Mermaid or DOT.
package diagram

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// graph is what both languages draw. Users' text is in labels only, never in an ID.
type graph struct {
	groups []group
	arrows []arrow
	ids    map[*blueprint.Node]string
}

// group is one tree.
type group struct {
	title string
	boxes []box
}

type box struct {
	id    string
	style style
	lines []string
}

type style int

const (
	branch style = iota
	leaf
	condition
	state
	call
)

type arrow struct {
	from, to  string
	arrowKind arrowKind
	lines     []string
	// rank counts from 1 among children whose order matters.
	rank int
}

type arrowKind int

const (
	toChild arrowKind = iota
	toState
	toCallee
)

func newGraph(trees []*blueprint.Tree) *graph {
	g := &graph{ids: map[*blueprint.Node]string{}}
	for _, tree := range trees {
		g.groups = append(g.groups, group{title: tree.Name})
		g.add(&tree.Root, nil)
	}
	return g
}

func (g *graph) id(n *blueprint.Node) string {
	if g.ids[n] == "" {
		g.ids[n] = fmt.Sprint("n", len(g.ids))
	}
	return g.ids[n]
}

// add draws a node and all below it. States are those of the nearest machine.
func (g *graph) add(n *blueprint.Node, states map[string]*blueprint.Node) {
	current := &g.groups[len(g.groups)-1]
	current.boxes = append(current.boxes, box{g.id(n), styleOf(n), label(n)})
	if n.Tree != nil {
		g.arrows = append(g.arrows, arrow{from: g.id(n), to: g.id(&n.Tree.Root), arrowKind: toCallee})
	}
	var first *blueprint.Node
	if n.Kind == blueprint.KindMachine {
		states = map[string]*blueprint.Node{}
		for i := range slices.Backward(n.Children) {
			if child := &n.Children[i]; child.Kind != blueprint.KindEdge {
				first, states[child.Name] = child, child
			}
		}
	}
	for i := range n.Children {
		child := &n.Children[i]
		if target := states[fmt.Sprint(child.Ports["to"])]; child.Kind == blueprint.KindEdge && target != nil {
			g.arrows = append(g.arrows, arrow{from: g.id(n), to: g.id(target), arrowKind: toState, lines: edgeLabel(child, n)})
			continue
		}
		// The states after the first hang from the edges that lead to them.
		if child == first {
			g.arrows = append(g.arrows, arrow{from: g.id(n), to: g.id(child), arrowKind: toState, lines: []string{"start"}})
		} else if first == nil {
			down := arrow{from: g.id(n), to: g.id(child)}
			if len(n.Children) > 1 && n.Kind != blueprint.KindState {
				down.rank = i + 1
			}
			g.arrows = append(g.arrows, down)
		}
		g.add(child, states)
	}
}

func styleOf(n *blueprint.Node) style {
	switch n.Kind {
	case blueprint.KindState, blueprint.KindFinal:
		return state
	case blueprint.KindSubtree, blueprint.KindRun:
		return call
	case blueprint.KindCondition, blueprint.KindCompare, blueprint.KindExpr, blueprint.KindEvent, blueprint.KindChance:
		return condition
	}
	if len(n.Children) == 0 {
		return leaf
	}
	return branch
}

// phrases are for the kinds that read better as a sentence than as a list of ports.
var phrases = map[blueprint.Kind][]struct{ before, port string }{
	blueprint.KindCompare: {{"", "left"}, {" ", "operator"}, {" ", "right"}},
	blueprint.KindAssign:  {{"", "key"}, {" = ", "value"}},
	blueprint.KindSwitch:  {{" ", "switch"}},
	blueprint.KindCase:    {{" ", "case"}},
	blueprint.KindRun:     {{" ", "run"}},
	blueprint.KindForEach: {{" ", "item"}, {" in ", "forEach"}},
}

func label(n *blueprint.Node) []string {
	title := strings.TrimSpace(string(n.Kind) + " " + n.Name)
	if info, _ := grammar.Of(n.Kind); info.Registered {
		title = n.Name
	}
	rest := *n
	if phrase, has := phrases[n.Kind]; has {
		if rest.Ports = maps.Clone(n.Ports); phrase[0].before == "" { // it needs no name
			title = ""
		}
		for _, part := range phrase {
			if _, given := n.Ports[part.port]; given {
				title += part.before + argument(n, part.port)
				delete(rest.Ports, part.port)
			}
		}
	}
	if text := reflect.ValueOf(n.Ports["expr"]); n.Kind == blueprint.KindExpr && text.Kind() == reflect.String {
		return []string{text.String()}
	}
	return append([]string{title}, ports(&rest)...)
}

func ports(n *blueprint.Node) (lines []string) {
	for _, port := range slices.Sorted(maps.Keys(n.Ports)) {
		if n.Kind != blueprint.KindEdge || port != "to" && port != "on" {
			lines = append(lines, port+"="+argument(n, port))
		}
	}
	return lines
}

// argument returns what a port was given, as a tree's text has it.
func argument(n *blueprint.Node, port string) string {
	_, text, _ := strings.Cut(blueprint.Idle().Set("port", n.Ports[port]).String(), "=")
	return text
}

func edgeLabel(edge, owner *blueprint.Node) (lines []string) {
	if owner.Kind == blueprint.KindMachine {
		lines = append(lines, "from any state")
	}
	if edge.Ports["on"] != nil {
		lines = append(lines, "on "+argument(edge, "on"))
	}
	for i := range edge.Children {
		lines = append(lines, string(appendInline([]byte("when "), &edge.Children[i])))
	}
	return append(lines, ports(edge)...)
}

// appendInline writes a condition on one line.
func appendInline(line []byte, n *blueprint.Node) []byte {
	line = append(line, strings.Join(label(n), " ")...)
	before := "("
	for i := range n.Children {
		line, before = appendInline(append(line, before...), &n.Children[i]), ", "
	}
	if len(n.Children) > 0 {
		line = append(line, ')')
	}
	return line
}

// longestLine keeps a box readable, and a label within what Graphviz parses.
const longestLine = 200

// escape joins lines, each as spell writes it. What has no glyph is shown as in Go.
func escape(lines []string, separator string, spell func(text string) string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		var shown []rune
		for _, r := range line {
			if len(shown) >= longestLine {
				shown = append(shown, '…')
				break
			}
			if unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) {
				shown = append(shown, r)
			} else {
				shown = append(shown, []rune(strings.Trim(strconv.QuoteRune(r), "'"))...)
			}
		}
		escaped[i] = spell(string(shown))
	}
	return strings.Join(escaped, separator)
}
