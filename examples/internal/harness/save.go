package harness

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
)

// saveFile holds each world as arche-serde writes it. The plugin is a resource
// of its world, so running tasks, timers and variables are in there too.
type saveFile struct {
	Example  string
	Settings Settings
	Worlds   []json.RawMessage
}

// worlds returns one stage for each world.
func (g *Game) worlds() (stages []Stage) {
	seen := map[*ecs.World]bool{}
	for _, stage := range g.Stages {
		if !seen[stage.World] {
			seen[stage.World] = true
			stages = append(stages, stage)
		}
	}
	return stages
}

// finish ends the report with a digest, and saves the game if that was asked for.
func (e Example) finish(game *Game, o options, out io.Writer) error {
	save := saveFile{Example: e.Name, Settings: o.Settings}
	for _, stage := range game.worlds() {
		stage.AI.Flush()
		world, err := archeserde.Serialize(stage.World, archeserde.Opts.SkipComponents(stage.AI.TaskTypes()...))
		if err != nil {
			return err
		}
		save.Worlds = append(save.Worlds, world)
	}
	sum, err := digest(save.Worlds)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\ndigest of frame %d: %x\n", game.Stages[0].AI.Frame(), sum[:16])
	if o.save == "" {
		return nil
	}
	data, err := json.Marshal(save)
	if err != nil {
		return err
	}
	return os.WriteFile(o.save, data, 0o666)
}

func (e Example) load(o *options) (*Game, error) {
	data, err := os.ReadFile(o.load)
	if err != nil {
		return nil, fmt.Errorf("-load: %w", err)
	}
	var save saveFile
	if err := json.Unmarshal(data, &save); err != nil {
		return nil, fmt.Errorf("%s is not a save: %w", o.load, err)
	}
	if save.Example != e.Name || save.Settings.Agents < 1 || save.Settings.Agents > mostAgents {
		return nil, fmt.Errorf("%s is not a save of %s", o.load, e.Name)
	}
	o.Agents, o.Seed = save.Settings.Agents, save.Settings.Seed
	game, err := e.New(o.Settings)
	if err != nil {
		return nil, err
	}
	stages := game.worlds()
	if len(save.Worlds) != len(stages) {
		return nil, fmt.Errorf("%s holds %d worlds, not %d", o.load, len(save.Worlds), len(stages))
	}
	for i, stage := range stages {
		if err := archeserde.Deserialize(save.Worlds[i], stage.World); err != nil {
			return nil, fmt.Errorf("%s: %w", o.load, err)
		}
	}
	return game, nil
}

// digest hashes every component and resource of serialised worlds. It goes by
// entity ID and type name, because arche stores a loaded world in another order.
func digest(worlds []json.RawMessage) ([]byte, error) {
	type byType = map[string]json.RawMessage
	hash := sha256.New()
	for _, data := range worlds {
		var world struct {
			World      ecs.EntityDump
			Components []byType
			Resources  byType
		}
		if err := json.Unmarshal(data, &world); err != nil {
			return nil, err
		}
		entities := map[uint32]byType{}
		for i, id := range world.World.Alive {
			entities[id] = world.Components[i]
		}
		if err := json.NewEncoder(hash).Encode([]any{entities, world.Resources}); err != nil {
			return nil, err
		}
	}
	return hash.Sum(nil), nil
}
