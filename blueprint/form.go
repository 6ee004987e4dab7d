package blueprint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/archebt/arche-bt/internal/base/grammar"
)

// formatVersion is that of the tree files and catalogues that this package writes.
const formatVersion = 1

// form is how a kind is written in a file. One field, the head, names the kind
// and holds what matters most about the node:
//
//	{"task": "GoTo"}                 the name, for a kind that needs one
//	{"timeout": "5s", "do": ...}     else the first port, if that is required
//	{"sequence": [...]}              else the children
//
// An edge alone has no field for its kind: its head is "to".
type form struct {
	grammar.Kind
	head string
	// headPort is the port that the head holds, if any.
	headPort string
	// children is the field that holds the children.
	children string
	// flat are the ports that are fields of the node itself.
	flat []string
	// fields are all that the node may have.
	fields []string
}

// forms holds each kind's form under its head.
var forms = func() map[string]*form {
	all := map[string]*form{}
	for _, info := range grammar.Kinds() {
		f := newForm(info)
		all[f.head] = f
	}
	return all
}()

func headOf(kind Kind) string {
	if kind == KindEdge {
		return "to"
	}
	return string(kind)
}

func newForm(info grammar.Kind) *form {
	kind := Kind(info.Name)
	f := &form{Kind: info, head: headOf(kind), children: "do"}
	switch {
	case kind == KindEdge:
		f.headPort, f.children = f.head, "when"
	case info.Named:
	case len(info.Ports) > 0 && info.Ports[0].Required:
		f.headPort = info.Ports[0].Name
	default:
		f.children = f.head
	}
	for _, port := range info.Ports {
		if port.Name != f.headPort {
			f.flat = append(f.flat, port.Name)
		}
	}
	f.fields = slices.Concat(slices.Compact([]string{f.head, f.children}), f.flat)
	switch {
	case kind == KindState:
		f.fields = append(f.fields, "edges")
	case kind == KindSubtree:
		f.fields = append(f.fields, "file", "name")
	case !info.Named:
		f.fields = append(f.fields, "name")
	}
	f.fields = append(f.fields, "ports", "id", "note")
	return f
}

// trail is the way from a tree to the node being read or written, and the
// problems met so far.
type trail struct {
	tree     *Tree
	steps    []step
	problems Problems
}

type step struct {
	node            *Node
	place, siblings int
}

// maxProblems keeps a file of nonsense from filling the screen and the memory.
const maxProblems = 100

func (t *trail) enter(n *Node, place, siblings int) {
	t.steps = append(t.steps, step{n, place, siblings})
}

func (t *trail) leave() { t.steps = t.steps[:len(t.steps)-1] }

// report adds a problem about the current node, with the ID and path that compiling would give.
func (t *trail) report(at Source, message string) {
	if len(t.problems) >= maxProblems {
		return
	}
	problem := Problem{Source: at, Message: message}
	var path []string
	if t.tree != nil && t.tree.Name != "" {
		problem.Tree, path = t.tree.Name, []string{t.tree.Name}
	}
	for _, s := range t.steps {
		label, place := cmp.Or(s.node.Name, string(s.node.Kind), "?"), strconv.Itoa(s.place)
		if s.node.Kind == KindState || s.node.Kind == KindFinal {
			place = s.node.Name
		} else if s.siblings > 1 {
			label += "[" + place + "]"
		}
		if problem.Node == "" {
			problem.Node = cmp.Or(s.node.ID, "root")
		} else {
			problem.Node = cmp.Or(s.node.ID, problem.Node+"."+place)
		}
		path = append(path, label)
	}
	problem.Path = strings.Join(path, "/")
	t.problems = append(t.problems, problem)
}
