package bttask_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestAWatchedFolderReloadsWhatAnEditReachesAllOrNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world, files := ecs.NewWorld(), fstest.MapFS{}
		ai := bttask.New(&world)
		var said, reported []string
		bttask.ActionWith(ai, "Say", func(_ bttask.Run, l *struct{ Text string }) bool {
			said = append(said, l.Text)
			return true
		})
		write := func(name, fields string) {
			files["ai/"+name+".json"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"version": 1, %s}`, fields)}
		}
		tree := func(name, root string) {
			write(name, fmt.Sprintf(`"name": %q, "constants": "words.json", "root": %s`, name, root))
		}
		say := func(text string) string { return `{"action": "Say", "ports": {"Text": "` + text + `"}}` }
		// play runs some trees once each after the watcher has had a look.
		play := func(names ...string) string {
			said, reported = nil, nil
			time.Sleep(time.Second)
			ai.Update(&world)
			for _, name := range names {
				ai.MustStart(world.NewEntity(), ai.Tree(name))
				ai.Update(&world)
			}
			return strings.Join(reported, " ") + " | " + strings.Join(said, " ")
		}
		write("words", `"constants": {"Hello": "hi"}`)
		tree("greet", say("{Hello}"))
		tree("byFile", `{"subtree": "greet", "file": "greet.json"}`)
		tree("byName", `{"subtree": "greet"}`)
		write("other", `"name": "other", "root": `+say("other"))
		require.NoError(t, ai.LoadFolder(files, "ai"))
		ai.MustCompile(bp.NewTree("fromGo", bp.Node{Kind: bp.KindSubtree, Name: "greet"}))
		stop := ai.WatchFolder(files, "ai", func(changed []*bttask.Tree, err error) {
			for _, tree := range changed {
				reported = append(reported, tree.Name())
			}
			if err != nil {
				reported = append(reported, strings.Fields(err.Error())[0])
			}
		})
		assert.Equal(t, " | hi hi hi other", play("byFile", "byName", "fromGo", "other"))

		write("words", `"constants": {"Hello": "ho"}`)
		assert.Equal(t, "byFile byName greet fromGo | ho ho ho", play("byFile", "byName", "fromGo"))

		write("other", `"name": "other", "root": `+say("edited"))
		tree("greet", say("{Bye}"))
		tree("new", say("new"))
		assert.Equal(t, "ai/greet.json:1: | ho other", play("byFile", "other"))
		assert.Nil(t, ai.Tree("new"))
		assert.Equal(t, " | ", play(), "a fault is reported once")

		write("words", `"constants": {"Bye": "bye"}`)
		assert.Equal(t, "byFile byName greet other fromGo new | bye edited new", play("fromGo", "other", "new"))

		delete(files, "ai/other.json")
		assert.Equal(t, " | edited", play("other"))

		files["ai/new copy.json"] = files["ai/new.json"]
		assert.EqualError(t, ai.LoadFolder(files, "ai"), `ai/new.json:1: a second tree is named "new"; the first is in ai/new copy.json`)
		stop()
		assert.Equal(t, " | ", play())
	})
}
