package btcpp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
)

// pointer returns the entry that an attribute's text points to, if it does.
func pointer(port, text string) (name string, isPointer bool) {
	text = strings.TrimSpace(text)
	if text == "{=}" || text == "=" {
		return port, true
	}
	name, opens := strings.CutPrefix(strings.TrimPrefix(text, "$"), "{")
	name, closes := strings.CutSuffix(name, "}")
	return name, opens && closes && name != ""
}

// argument returns an attribute's text as a Key or a Text.
func (s *conversion) argument(port, text string) any {
	if name, isPointer := pointer(port, text); isPointer {
		return s.key(name)
	}
	return blueprint.Text(text)
}

// key declares the variable for an entry. A global one, "@name", is plain "name"
// in the main tree; other trees keep the "@", and their callers pass it down.
func (s *conversion) key(name string) blueprint.Key {
	if s.within == s.main {
		name = strings.TrimPrefix(name, "@")
	}
	s.within.declare(name)
	return blueprint.Key(name)
}

func (d *definition) declare(name string) {
	if !d.declared[name] {
		d.declared[name] = true
		// A subtree's blackboard lasts as long as the whole tree.
		d.tree.Variables = append(d.tree.Variables, blueprint.Variable{Name: name, Keep: d.isCalled})
	}
}

// entry is a variable of a tree.
type entry struct {
	tree *definition
	name blueprint.Key
}

// value stands for all the entries between which a value can pass. Standard
// nodes read numbers in their own way (500 is half a second, -1 all children),
// so the literals that can reach them through entries must be translated too.
type value struct {
	// same is another value that this one has been merged into.
	same *value
	// readers has one entry for each type of node and number of children.
	readers map[string]reader
}

// literal is the port through which a text is written to an entry.
type literal struct {
	ports  map[string]any
	port   string
	to     entry
	source blueprint.Source
}

func (l *loader) valueOf(e entry) *value {
	v := l.entries[e]
	if v == nil {
		v = &value{readers: map[string]reader{}}
		l.entries[e] = v
	}
	for ; v.same != nil; v = v.same {
		v.same = cmp.Or(v.same.same, v.same) // halves the way for the next search
	}
	return v
}

// flow notes that what a port holds gets into an entry.
func (s *conversion) flow(ports map[string]any, port string, to entry) {
	key, isKey := ports[port].(blueprint.Key)
	if !isKey {
		s.literals = append(s.literals, literal{ports, port, to, s.source})
		return
	}
	if a, b := s.valueOf(to), s.valueOf(entry{s.within, key}); a != b {
		maps.Copy(a.readers, b.readers)
		b.same = a
	}
}

func (l *loader) convertLiterals() {
	for _, lit := range l.literals {
		text, _ := lit.ports[lit.port].(blueprint.Text)
		readers := l.valueOf(lit.to).readers
		for i, node := range slices.Sorted(maps.Keys(readers)) {
			number, err := readers[node](string(text))
			if err == nil && i > 0 && number != lit.ports[lit.port] {
				err = fmt.Errorf("%.60q means %v to one node and %v to another", text, lit.ports[lit.port], number)
			}
			if err != nil {
				l.Errorf(lit.source, "entry %.60q: %v", lit.to.name, err)
				break
			}
			lit.ports[lit.port] = number
		}
	}
}
