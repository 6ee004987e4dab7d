package inspector

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/value"
)

type wireAgent struct {
	ID agentID `json:"id"`
	// Tree is empty if it has none.
	Tree      string       `json:"tree"`
	Status    string       `json:"status"`
	IsGone    bool         `json:"isGone"`
	Branches  []wireBranch `json:"branches"`
	Variables []wireField  `json:"variables"`
	// Events wait in its queue.
	Events []string `json:"events,omitempty"`
}

type wireBranch struct {
	Path []*wireSpot `json:"path"`
	Task []wireField `json:"task"`
}

type wireField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// describe puts an entity into words, which share no memory with the game.
func (g *game) describe(id agentID) *wireAgent {
	agent := &wireAgent{ID: id, Status: g.absence(id), Branches: []wireBranch{}, Variables: []wireField{}}
	if agent.IsGone = agent.Status != ""; agent.IsGone {
		return agent
	}
	status, hasTree := g.ai.Inspect(id.entity)
	if !hasTree {
		agent.Status = "has no tree now"
		return agent
	}
	agent.Tree, agent.Status, agent.Events = status.Tree.Name(), summary(status), status.Events
	for _, branch := range status.Branches {
		var path []*wireSpot
		for _, node := range branch.Path {
			path = append(path, g.versions.current(branch.Tree).spot(node))
		}
		if path != nil {
			agent.Branches = append(agent.Branches, wireBranch{path, taskFields(branch.Task)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(status.Variables)) {
		agent.Variables = append(agent.Variables, field(name, reflect.ValueOf(status.Variables[name])))
	}
	return agent
}

func summary(status bttask.Status) string {
	switch {
	case status.Result != "":
		return "ended with " + string(status.Result)
	case status.Paused:
		return "paused by the game"
	case status.Pace > 1:
		return fmt.Sprintf("thinks every %d frames", status.Pace)
	}
	return "runs " + status.Tree.Name()
}

// taskFields lists a task's ports by their names, and its other fields too: they hold its progress.
func taskFields(task any) []wireField {
	fields := []wireField{}
	if v := reflect.ValueOf(task); v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			port, _ := value.FieldOf(v.Type().Field(i))
			fields = append(fields, field(port.Name, v.Field(i)))
		}
	}
	return fields
}

func field(name string, v reflect.Value) wireField {
	if v.IsValid() && v.Type() == reflect.TypeFor[ecs.Entity]() { // by reflection, as the field may be unexported
		return wireField{name, wordsForEntity(uint32(v.Field(0).Uint()), uint32(v.Field(1).Uint()))}
	}
	return wireField{name, fmt.Sprintf("%.300s", fmt.Sprintf("%+v", v))}
}
