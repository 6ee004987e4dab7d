package inspector

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/value"
)

type wireAgent struct {
	ID        uint32       `json:"id"`
	Tree      string       `json:"tree"`
	Status    string       `json:"status"`
	Branches  []wireBranch `json:"branches"`
	Variables []wireField  `json:"variables"`
}

type wireBranch struct {
	Path []string    `json:"path"`
	Task []wireField `json:"task"`
}

type wireField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// describe puts the viewer's agent into words, which share no memory with the game.
func (g *game) describe(v *viewer) *wireAgent {
	agent := &wireAgent{ID: v.agentID, Status: "there is no such agent", Branches: []wireBranch{}, Variables: []wireField{}}
	if v.agent.IsZero() {
		return agent
	}
	status, ok := g.ai.Inspect(v.agent)
	if !ok {
		agent.Status = "stopped or removed"
		return agent
	}
	agent.Tree, agent.Status = status.Tree.Name(), summary(status)
	for _, branch := range status.Branches {
		if len(branch.Path) > 0 {
			agent.Branches = append(agent.Branches, wireBranch{branch.Path, taskFields(branch.Task)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(status.Variables)) {
		agent.Variables = append(agent.Variables, field(name, status.Variables[name]))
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

func field(name string, v any) wireField {
	return wireField{name, fmt.Sprintf("%.300s", fmt.Sprintf("%+v", v))}
}
