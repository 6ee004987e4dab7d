package inspector

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const nap = `{
  "version": 1,
  "name": "nap",
  "root": {"wait": "1s"}
}
`

func edit(t *testing.T, path string) *Inspector {
	in, err := Edit(path, nil)
	require.NoError(t, err)
	return in
}

func withDuration(d document, duration string) document {
	d.Trees[0].Root.Ports = []wirePort{{"duration", wireValue{JSON: `"` + duration + `"`}}}
	return d
}

func TestSavingChangesOnlyWhatWasEdited(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("../blueprint/testdata/v1")))
	path, library := filepath.Join(folder, "everything.json"), filepath.Join(folder, "lib", "errands.json")
	before, libraryBefore := readFile(t, path), readFile(t, library)

	in := edit(t, path)
	d := open(t, in, "everything")
	d.Trees[0].Root.Note = "Edited."
	assert.Equal(t, "lib/errands.json", d.Trees[3].Elsewhere)
	d.Trees[3].Note = "This file was not given."
	version := call[saved](t, in, "save", d).Version

	assert.Equal(t, strings.Replace(before, "Nodes may have notes.", "Edited.", 1), readFile(t, path))
	assert.Equal(t, libraryBefore, readFile(t, library))
	assert.Equal(t, version, open(t, in, "everything").Version)
	temporary, _ := filepath.Glob(filepath.Join(folder, ".*"))
	assert.Empty(t, temporary)
}

func TestAFileLaidOutByHandStaysUntilItsMeaningChanges(t *testing.T) {
	const byHand = `{"version":1,"name":"nap","root":{"wait":"1s"}}`
	path := writeFile(t, t.TempDir(), "nap.json", byHand)
	in := edit(t, path)
	call[saved](t, in, "save", open(t, in, "nap"))
	assert.Equal(t, byHand, readFile(t, path))
}

func TestAFileThatChangedIsNotOverwritten(t *testing.T) {
	for _, theirs := range []string{strings.Replace(nap, "1s", "9s", 1), "<<<<<<< half a merge", ""} {
		path := writeFile(t, t.TempDir(), "nap.json", nap)
		in := edit(t, path)
		d := withDuration(open(t, in, "nap"), "2s")
		writeFile(t, filepath.Dir(path), "nap.json", theirs)
		refused(t, in, "save", d, http.StatusConflict, "has changed")
		assert.Equal(t, theirs, readFile(t, path))
		assert.Contains(t, call[map[string]string](t, in, "export", d)["json"], `"2s"`)
	}
}

func TestANewFileDoesNotReplaceOneThatAppeared(t *testing.T) {
	folder := t.TempDir()
	in := edit(t, filepath.Join(folder, "nap.json"))
	d := open(t, in, "nap")
	d.Trees[0].Root = &wireNode{Kind: "idle"}
	writeFile(t, folder, "nap.json", nap)
	refused(t, in, "save", d, http.StatusConflict, "has changed")
}

func TestSavingKeepsLinksAndPermissions(t *testing.T) {
	folder := t.TempDir()
	target, link := writeFile(t, folder, "target.json", nap), filepath.Join(folder, "nap.json")
	require.NoError(t, os.Symlink(target, link))
	in := edit(t, link)

	require.NoError(t, os.Chmod(target, 0o444))
	refused(t, in, "save", withDuration(open(t, in, "nap"), "2s"), http.StatusUnprocessableEntity, "read-only")

	require.NoError(t, os.Chmod(target, 0o660))
	call[saved](t, in, "save", withDuration(open(t, in, "nap"), "2s"))
	assert.Contains(t, readFile(t, target), "2s")
	info, _ := os.Stat(target)
	assert.EqualValues(t, 0o660, info.Mode().Perm())
}

func TestFilesThatCannotBeEdited(t *testing.T) {
	folder := t.TempDir()
	for path, why := range map[string]string{
		filepath.Join(folder, "new.xml"):           "must end in .json",
		filepath.Join(folder, "none", "new.json"):  "no such folder",
		writeFile(t, folder, "broken.json", "{\n"): "broken.json",
	} {
		_, err := Edit(path, nil)
		assert.ErrorContains(t, err, why)
	}
	_, err := New(newTestGame().ai, Files(filepath.Join(folder, "new.json")))
	assert.ErrorContains(t, err, "no such file")
	_, err = New(newTestGame().ai, Files(writeFile(t, folder, "a.json", nap), writeFile(t, folder, "b.json", nap)))
	assert.ErrorContains(t, err, `both hold a tree named "nap"`)
}

func TestProblemsNameThePagesNodes(t *testing.T) {
	in := newEditor(t)
	d := open(t, in, "new")
	d.Trees[0].Root = &wireNode{UID: 7, Kind: "sequence", Children: []wireNode{{UID: 9, Kind: "selector"}}}
	assert.Equal(t, []problem{{UID: 9, Tree: "new", Message: "selector is empty: it needs a child"}}, call[[]problem](t, in, "check", d))
	call[saved](t, in, "save", d) // unfinished work may be kept
}

func TestSavingInAGameReloadsEveryTreeThatUsesTheFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := t.TempDir()
		library := writeFile(t, folder, "nap.json", nap)
		main := writeFile(t, folder, "day.json", `{"version": 1, "name": "day", "root": {"subtree": "nap", "file": "nap.json"}}`)
		tree, err := blueprint.Load(os.DirFS(folder), "day.json")
		require.NoError(t, err)
		g := newTestGame()
		g.spawn(t, tree, 1)
		g.run(t, Files(main, library))
		assert.Equal(t, []string{"day", "nap"}, call[setup](t, g, "setup", nil).Documents)

		refused(t, g, "save", withDuration(open(t, g, "nap"), "soon"), http.StatusUnprocessableEntity, `"soon" is not a duration`)
		assert.Equal(t, nap, readFile(t, library))

		call[saved](t, g, "save", withDuration(open(t, g, "nap"), "7s"))
		g.between(t, func() { assert.Contains(t, g.ai.Trees()[0].String(), "duration=7s") })
		assert.False(t, open(t, g, "day").Ahead)
		writeFile(t, folder, "nap.json", nap)
		assert.True(t, open(t, g, "day").Ahead)
	})
}

func TestATreeBuiltInGoKeepsItsLiterals(t *testing.T) {
	type tally struct{ calls int }
	type count struct {
		Into *tally
		Step int
	}
	synctest.Test(t, func(t *testing.T) {
		g, shared := newTestGame(), &tally{}
		add := bttask.ActionWith(g.ai, "Add", func(_ bttask.Run, c *count) bool { c.Into.calls += c.Step; return true })
		g.spawn(t, blueprint.NewTree("count", blueprint.Forever(add.Set("Into", shared).Set("Step", 0))), 1)
		g.run(t)

		d := open(t, g, "count")
		d.Trees[0].Root.Children[0].Ports[1].Value = wireValue{JSON: "1"}
		call[saved](t, g, "save", d)
		time.Sleep(time.Second)
		g.between(t, func() { assert.Positive(t, shared.calls) })

		refused(t, g, "save", d, http.StatusConflict, "has changed")
		d = open(t, g, "count")
		d.Trees[0].Name = "other"
		refused(t, g, "save", d, http.StatusUnprocessableEntity, "cannot be renamed")
	})
}
