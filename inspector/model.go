package inspector

import (
	"reflect"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/archemodel"
)

// model makes one pause of the inspector's and that of arche-model. A paused model updates no
// plugin, but goes on with its UI systems, so this is one. It is nil in a world without a model.
type model struct {
	game    *game
	systems reflect.Value
	// paused is the model's field, and known its value when it was last read or written.
	paused *bool
	known  bool
	// held is what the pause said then.
	held bool
	// isUpdated: the game does run its UI systems. Otherwise, nothing could end a pause of the model.
	isUpdated bool
}

func findModel(g *game) *model {
	systems, found := archemodel.Resource(g.ai.World(), "model", "Systems")
	if !found {
		return nil
	}
	m := &model{game: g, systems: systems, paused: systems.FieldByName("Paused").Addr().Interface().(*bool)}
	m.enrol()
	return m
}

// enrol adds the UI system, unless the model has it. AddUISystem would panic once the
// model is initialised, for the sake of InitializeUI, which this system does not need.
func (m *model) enrol() {
	if m == nil {
		return
	}
	field := m.systems.FieldByName("uiSystems")
	list := reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	for _, system := range list.Seq2() {
		if system.Interface() == any(m) {
			return
		}
	}
	list.Set(reflect.Append(list, reflect.ValueOf(m)))
}

func (m *model) InitializeUI(*ecs.World) {}
func (m *model) PostUpdateUI(*ecs.World) {}
func (m *model) FinalizeUI(*ecs.World)   {}

// UpdateUI stands in for the plugin's update while the model is paused.
func (m *model) UpdateUI(*ecs.World) {
	if m.isUpdated = true; *m.paused && !m.game.isClosed.Load() {
		m.game.gate()
	}
}

// read takes note of what the game has done to the model's pause.
func (m *model) read() {
	if m != nil && *m.paused != m.known {
		m.known = *m.paused
		m.game.pause.setByGame(m.known)
	}
}

// write brings the model in line with the pause.
func (m *model) write() {
	if m == nil {
		return
	}
	m.read()
	held := m.game.pause.held.Load()
	if held {
		m.known = m.known || m.isUpdated
	} else if m.held || m.game.pause.why() == nil { // else the game has paused, and the round is not over
		m.known = false
	}
	*m.paused, m.held = m.known, held
}

// release ends a pause of the model that the game did not ask for.
func (m *model) release() {
	if m.read(); m != nil {
		*m.paused = m.game.pause.isByGame()
	}
}
