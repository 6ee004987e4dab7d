package btcpp

import (
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// definition is a BehaviorTree element.
type definition struct {
	*element
	// group is that of its file, and rival a tree of its ID in another group.
	group int
	rival *element
	// has holds the entries that it uses or is given, and passed a call that gives each text without braces.
	has    map[string]bool
	passed map[string]string
	// countsSkips: some call has to tell its skips from its successes.
	countsSkips bool
	draft
}

// draft is what one pass makes of a definition.
type draft struct {
	tree  *blueprint.Tree
	built bool
	// declared are the variables that are entries, and owned counts the others.
	declared map[string]bool
	owned    int
	// globals holds the entry for which each of some variables is a second name.
	globals map[string]string
	skip    skip
	// rounds is the most that its eager loops run in one frame.
	rounds int
}

// pass is the state of converting the trees once.
type pass struct {
	// isDraft: it is only to learn from, and its problems are forgotten.
	isDraft, isFirst bool
	// members are those of enums that it has met, and mentioned those that the pass before it did.
	members   map[string]bool
	mentioned []string
	// merged: two values have been found to be one.
	merged      bool
	literals    []literal
	scriptBytes int
	built       []*definition
}

// maxDrafts bounds the entries through which a type is followed.
const maxDrafts = 10

// convert goes over the trees until it learns nothing new of them, and then once more.
func (l *loader) convert() {
	files := l.Import
	for drafts := 0; drafts < maxDrafts; drafts++ {
		l.Warn = nil
		l.run(pass{isDraft: true, isFirst: drafts == 0})
		stopped := l.Stopped()
		l.Import = files
		if changed := l.settle(false); stopped || drafts > 0 && !changed && !l.merged {
			break
		}
	}
	l.settle(true)
	l.run(pass{})
	l.convertLiterals()
	for _, d := range l.built {
		for i := range d.tree.Variables {
			if v := &d.tree.Variables[i]; d.declared[v.Name] {
				l.find(entry{d, blueprint.Key(v.Name)}).typing.describe(v)
			}
		}
	}
}

func (l *loader) run(p pass) {
	for _, v := range l.entries {
		v.uses = uses{}
	}
	for _, d := range l.trees {
		d.draft = draft{tree: &blueprint.Tree{Name: d.id(), Note: d.attributes["_description"], Source: d.source}}
	}
	p.members, p.mentioned = map[string]bool{}, slices.Sorted(maps.Keys(l.members))
	l.pass = p
	l.build(l.main)
}

// build converts a tree, once however often it is called.
func (l *loader) build(d *definition) {
	if d.built {
		return
	}
	d.built, d.declared, d.globals, d.rounds = true, map[string]bool{}, map[string]string{}, 1
	if l.built = append(l.built, d); len(l.enums.Values) > 0 {
		d.tree.Constants = []*blueprint.Constants{&l.enums}
	}
	if d.rival != nil {
		l.Errorf(d.rival.source, "tree %.60q is already defined at %s:%d", d.id(), d.source.File, d.source.Line)
	}
	s := &conversion{loader: l, element: d.element, within: d}
	// The first pass cannot know of later calls, so it has the callees ready for any.
	if d.countsSkips || l.isFirst && d != l.main {
		d.skip = s.counted(false)
	}
	l.Tree(d.tree, func() blueprint.Node {
		l.Children(d.source, "BehaviorTree", len(d.children), 1, 1)
		return inTurn(s.all(d.skip)...)
	})
}
