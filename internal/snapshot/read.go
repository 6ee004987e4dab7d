package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/engine"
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
	var parts map[string]json.RawMessage
	var format int
	switch err := json.Unmarshal(data, &parts); {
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
		err = each(list, r.add)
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

// each decodes the elements of a list in turn.
func each[T any](list []byte, take func(*T) error) error {
	decoder := strictly(list)
	switch first, err := decoder.Token(); {
	case first == nil && err == nil:
		return nil
	case first != json.Delim('['):
		return corrupt(errors.New("its agents are no list"))
	}
	for decoder.More() {
		element := new(T)
		if err := decoder.Decode(element); err != nil {
			return corrupt(err)
		}
		if err := take(element); err != nil {
			return err
		}
	}
	return nil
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
