package blueprint

import (
	"slices"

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
