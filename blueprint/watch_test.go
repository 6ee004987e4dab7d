package blueprint_test

import (
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
)

func poll(w *blueprint.Watcher) string {
	switch tree, err := w.Poll(); {
	case err != nil:
		return err.Error()
	case tree != nil:
		trees := tree.Trees()
		return trees[len(trees)-1].Root.String()
	}
	return "unchanged"
}

func TestWatcherReportsEachChangeOnce(t *testing.T) {
	fsys := folder("t.json", fileWith(`{"wait": "1s"}`))
	w := blueprint.Watch(fsys, "t.json", blueprint.Load)
	w.Interval = 0
	assert.Equal(t, "wait duration=1s", poll(w))
	for _, edit := range []struct{ file, text, want string }{
		{"t.json", fileWith(`{"wait": "1s"}`), "unchanged"},
		{"t.json", fileWith(`{"wait": "2s"}`), "wait duration=2s"},
		{"t.json", `{"vers`, "t.json:1: not valid JSON: the file ends before its last bracket is closed"},
		{"t.json", "", "t.json: there is no such file"},
		{"t.json", fileWith(`{"subtree": "t", "file": "library.json"}`), `t.json:1: t/t: file "library.json": there is no such file`},
		{"library.json", fileWith(`{"wait": "3s"}`), "wait duration=3s"},
		{"library.json", fileWith(`{"wait": "4s"}`), "wait duration=4s"},
		{"t.json", fileWith(`{"idle": []}`), "idle"},
		{"library.json", "no longer used", "unchanged"},
	} {
		if fsys[edit.file] = (&fstest.MapFile{Data: []byte(edit.text)}); edit.text == "" {
			delete(fsys, edit.file)
		}
		assert.Equal(t, edit.want, poll(w))
		assert.Equal(t, "unchanged", poll(w))
	}
}

func TestWatcherLooksOncePerInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fsys := folder("t.json", fileWith(`{"idle": []}`))
		w := blueprint.Watch(fsys, "t.json", blueprint.Load)
		assert.Equal(t, "idle", poll(w))
		fsys["t.json"].Data = []byte(fileWith(`{"fail": []}`))
		time.Sleep(w.Interval - 1)
		assert.Equal(t, "unchanged", poll(w))
		time.Sleep(time.Nanosecond)
		assert.Equal(t, "fail", poll(w))
	})
}
