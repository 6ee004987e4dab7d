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
func (e *element) pointer(port, text string) (name string, isPointer bool) {
	text = strings.TrimSpace(text)
	if text == "{=}" || text == "=" && (e.format != "4" || !e.isCall()) {
		return port, true
	}
	if e.format != "4" {
		text = strings.TrimPrefix(text, "$")
	}
	name, opens := strings.CutPrefix(text, "{")
	name, closes := strings.CutSuffix(name, "}")
	return name, opens && closes && name != ""
}

// argument returns an attribute's text as a Key or a Text.
func (s *conversion) argument(port, text string) any {
	if name, isPointer := s.pointer(port, text); isPointer {
		s.names[name] |= pointedAt
		return s.key(name)
	}
	return blueprint.Text(text)
}

// naming says how a name is used in any tree.
type naming uint8

const (
	mentioned naming = 1 << iota
	pointedAt
	written
)

// key returns what stands for an entry. That is a variable, unless the game keeps the entry. A global one,
// "@name", is plain "name" in the main tree; other trees keep the "@", and their callers pass it down.
func (s *conversion) key(name string) blueprint.Key {
	s.within.has[name] = true
	return s.keyOnTrust(name)
}

// keyOnTrust is for a name that is no proof of there being such an entry.
func (s *conversion) keyOnTrust(name string) blueprint.Key {
	plain := strings.TrimPrefix(name, "@")
	if s.within == s.main {
		name = plain
	}
	if kept, isKept := s.keptByGame(plain, s.within == s.main); isKept {
		v := s.valueOf(kept.key)
		v.isForeign, v.declared = true, v.declared|kept.class
		return kept.key
	}
	s.names[name] |= mentioned
	s.within.declare(name)
	return blueprint.Key(name)
}

// A blackboard lasts as long as the whole tree, and has no entry that nothing has written.
func (d *definition) declare(name string) {
	if !d.declared[name] {
		d.declared[name] = true
		d.tree.Variables = append(d.tree.Variables, blueprint.Variable{Name: name, Keep: true, Required: true})
	}
}

// unused returns a name that no entry has.
func (l *loader) unused(name string) string {
	for l.names[name] != 0 {
		name += "_"
	}
	return name
}

// own declares a variable that is no entry, for a node's own bookkeeping.
func (s *conversion) own(purpose, typeName string) blueprint.Key {
	s.within.owned++
	name := s.unused(fmt.Sprint("_", purpose, s.within.owned))
	s.within.tree.Variables = append(s.within.tree.Variables, blueprint.Variable{Name: name, Type: typeName, Keep: true})
	return blueprint.Key(name)
}

// entry is a variable of a tree.
type entry struct {
	tree *definition
	name blueprint.Key
}

// value stands for all the entries between which a value passes unchanged.
type value struct {
	// same is another value that this one has been merged into.
	same *value
	uses
	typing typing
}

// literal is the port through which a text is written to an entry.
type literal struct {
	ports  map[string]any
	port   string
	to     entry
	source blueprint.Source
}

func (s *conversion) valueOf(key blueprint.Key) *value { return s.find(entry{s.within, key}) }

func (l *loader) find(e entry) *value {
	v := l.entries[e]
	if v == nil {
		v = &value{}
		l.entries[e] = v
	}
	for ; v.same != nil; v = v.same {
		v.same = cmp.Or(v.same.same, v.same) // halves the way for the next search
	}
	return v
}

// flow notes that what a port holds gets into an entry.
func (s *conversion) flow(ports map[string]any, port string, to entry) {
	into := s.find(to)
	if key, isKey := ports[port].(blueprint.Key); isKey {
		if from := s.valueOf(key); from != into {
			from.same, s.merged = into, true
		}
		return
	}
	text, _ := ports[port].(blueprint.Text)
	into.texts, s.literals = append(into.texts, string(text)), append(s.literals, literal{ports, port, to, s.source})
	s.noteEnum(string(text))
	if _, isMember := s.enum(string(text)); (isMember || s.looksLikeEnum(string(text))) && into.typing.class&numbers != 0 {
		ports[port] = blueprint.Key(text)
	} else if holds, isTruth := map[blueprint.Text]int{"false": 0, "true": 1}[text]; isTruth && into.typing.class&numbers != 0 {
		ports[port] = holds
	}
}

// convertLiterals is for the entries that standard nodes read in their own way: 500 is half a second, and -1 all children.
func (l *loader) convertLiterals() {
	for _, lit := range l.literals {
		text, _ := lit.ports[lit.port].(blueprint.Text)
		readers := l.find(lit.to).readers
		for i, node := range slices.Sorted(maps.Keys(readers)) {
			number, err := readers[node].literal(string(text))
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
