package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot/internal/wire"
)

// reader takes the agents of a file one at a time, so that a bad one is refused before the rest is decoded.
type reader struct {
	*source
	file  file
	plans []*plan
	check func(*file, *plan) error
}

// read decodes a file, and returns a plan for each of its agents, if check accepts them all.
func read(b *engine.Behaviours, data []byte, check func(*file, *plan) error) (*file, []*plan, error) {
	data = jsonfile.TrimMark(data)
	r := &reader{source: &source{b: b, values: newValues(b, len(data)), matches: map[string]*match{}}, check: check}
	r.file.values = r.values
	// The version comes first: a newer file may have any other shape.
	var format int
	parts, s := map[string]json.RawMessage{}, wire.Scanner{Text: data}
	s.Object(func(name []byte) { parts[string(name)] = s.Value() })
	switch err := s.Finish(); {
	case err != nil:
		return nil, nil, fmt.Errorf("the save is truncated or corrupt: %w", err)
	case parts["format"] == nil:
		return nil, nil, errors.New("this is not a save of the plugin: it names no format version")
	case json.Unmarshal(parts["format"], &format) != nil || format < 1:
		return nil, nil, corrupt(fmt.Errorf("its format is %.60s, which is not written as a whole number from 1 on", parts["format"]))
	case format > version:
		return nil, nil, fmt.Errorf("the save has format %d, and this release reads up to %d; it was made by a newer one", format, version)
	}
	// What is not the list of agents is small.
	list := parts["agents"]
	if list == nil {
		return nil, nil, corrupt(errors.New("it has no list of agents"))
	}
	delete(parts, "agents")
	rest, err := json.Marshal(parts)
	if err != nil {
		err = corrupt(err)
	} else if format == 1 {
		err = r.readFormat1(rest, list)
	} else if err = strictly(rest).Decode(&r.file); err != nil {
		err = corrupt(err)
	} else if err = r.matchTrees(); err == nil {
		r.values.Shared = r.file.Shared
		err = r.readAgents(list)
	}
	return &r.file, r.plans, err
}

func strictly(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	return decoder
}

func corrupt(err error) error { return fmt.Errorf("the save is corrupt: %.300w", err) }

// each calls read at each of a list of agents.
func each(list []byte, read func(*wire.Scanner) error) (err error) {
	s := &wire.Scanner{Text: list}
	if s.Take("null") {
		return nil
	} else if s.Peek() != '[' {
		return corrupt(errors.New("its agents are no list"))
	}
	s.List(func() {
		if err = read(s); err != nil {
			s.Fail("") // which ends the list
		}
	})
	return err
}

func (r *reader) readAgents(list []byte) error {
	return each(list, func(s *wire.Scanner) error {
		saved := &agent{}
		if agentForm.Read(s, reflect.ValueOf(saved).Elem()); s.Err != nil {
			return corrupt(s.Err)
		}
		return r.add(saved)
	})
}

func (r *reader) matchTrees() (err error) {
	for _, o := range r.file.Trees {
		tree := r.b.TreeNamed(o.Name)
		if tree == nil {
			return fmt.Errorf("the save needs tree %.100q, which has not been compiled%s", o.Name, r.b.HintTree(o.Name))
		}
		if r.matches[o.Name] != nil {
			return corrupt(fmt.Errorf("tree %q is listed twice", o.Name))
		}
		if r.matches[o.Name], err = newMatch(o, tree); err != nil {
			return corrupt(fmt.Errorf("tree %q: %w", o.Name, err))
		}
	}
	return nil
}

func (r *reader) add(saved *agent) error {
	if saved.Tree != "" && r.matches[saved.Tree] == nil {
		return corrupt(fmt.Errorf("agent number %d has a tree that the save does not describe", len(r.plans)))
	}
	p := newPlan(r.source, saved)
	if err := r.check(&r.file, p); err != nil {
		return p.blame(err)
	}
	r.plans = append(r.plans, p)
	return nil
}
