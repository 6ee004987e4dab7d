package inspector

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
)

const (
	day  = `{"version": 1, "name": "day", "root": {"subtree": "nap"}}`
	doze = `{"version": 1, "name": "nap", "constants": "tuning.json", "root": {"wait": "{Pause}"}}`
)

func tuning(pause string) string { return `{"version": 1, "constants": {"Pause": ` + pause + `}}` }

func newFolderOfTrees(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "trees")
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "_old"), 0o755))
	for name, text := range map[string]string{
		"day.json": day, "nap.json": doze, "tuning.json": tuning(`"1s"`), "script.json": `{"leaves": {}}`, "_old/day.json": day, "notes.txt": "",
	} {
		writeFile(t, folder, name, text)
	}
	return folder
}

func editOf(path, old, text string) fileEdit {
	return fileEdit{Path: path, Version: digest([]byte(old)), Text: text}
}

func TestAFolderListsWhatAGameWouldLoad(t *testing.T) {
	folder := newFolderOfTrees(t)
	writeFile(t, folder, "typo.json", `{"version": 1, "constants": {}, "notes": ""}`)
	in, d := edit(t, folder)
	sorts := map[string]string{}
	for _, file := range call[[]wireFile](t, in, "read", readRequest{Name: d.Name, Folder: &d.Folder.Path}) {
		sorts[file.Path] = fmt.Sprint(len(file.Trees), file.Table != nil, file.Fault != "")
	}
	assert.Equal(t, map[string]string{
		"trees/day.json": "1 false false", "trees/nap.json": "1 false false", "trees/tuning.json": "0 true false",
		"trees/script.json": "0 false false", "trees/typo.json": "0 false true",
	}, sorts)

	_, err := Edit(folder, nil, Main("nab"))
	assert.ErrorContains(t, err, `there is no tree "nab"; did you mean "nap"?`)

	for i := range maxFilesRead {
		writeFile(t, folder, fmt.Sprint(i, ".json"), "{}")
	}
	_, err = Edit(folder, nil)
	assert.ErrorContains(t, err, "at most 256 .json files")
}

func TestAFolderIsCheckedWithThePagesFiles(t *testing.T) {
	in, d := edit(t, newFolderOfTrees(t))
	problems := func(files ...fileText) []problem {
		return call[checked](t, in, "check", checkRequest{d.Name, files}).Problems
	}
	assert.Empty(t, problems())
	assert.Equal(t, []problem{{File: "trees/nap.json", Line: 1, Message: "duration is negative: -1s"}},
		problems(fileText{"trees/tuning.json", tuning(`"-1s"`)}), "told once, though two trees reach it")
	assert.Contains(t, problems(fileText{"trees/new/copy.json", day})[0].Message, `a second tree is named "day"`)
}

func TestAFileCallsTheTreesOfAGivenRootByName(t *testing.T) {
	folder := newFolderOfTrees(t)
	path := filepath.Join(folder, "day.json")
	in, err := Edit(path, nil, Root(folder))
	require.NoError(t, err)
	d := open(t, in, path)
	assert.Empty(t, checkText(t, in, d, day))
	problems := checkText(t, in, d, strings.Replace(day, `"nap"`, `"nap", "ports": {"time": 1}`, 1))
	require.Len(t, problems, 1)
	assert.Contains(t, problems[0].Message, `tree "nap" has no variable "time"`)
}

func TestAFolderIsSavedWholeOrNotAtAll(t *testing.T) {
	folder := newFolderOfTrees(t)
	in, d := edit(t, folder)
	edits := []fileEdit{editOf("tuning.json", tuning(`"1s"`), tuning("null")), editOf("nap.json", "other", nap), {Path: "jobs/new.json", Text: nap}}
	refused(t, in, "save", saveRequest{d.Name, edits}, http.StatusConflict, "nap.json has changed")
	assert.Equal(t, tuning(`"1s"`), readFile(t, filepath.Join(folder, "tuning.json")))

	edits[1] = editOf("nap.json", doze, nap)
	for _, locked := range []string{"nap.json", "tuning.json"} {
		require.NoError(t, os.Chmod(filepath.Join(folder, locked), 0o444))
		refused(t, in, "save", saveRequest{d.Name, edits}, http.StatusInternalServerError, locked+": it is read-only")
		require.NoError(t, os.Chmod(filepath.Join(folder, locked), 0o644))
		assert.Equal(t, tuning(`"1s"`)+doze, readFile(t, filepath.Join(folder, "tuning.json"))+readFile(t, filepath.Join(folder, "nap.json")))
		begun, _ := os.ReadDir(filepath.Join(folder, "jobs"))
		assert.Empty(t, begun)
	}

	call[[]string](t, in, "save", saveRequest{d.Name, edits})
	for _, edit := range edits {
		assert.Equal(t, edit.Text, readFile(t, filepath.Join(folder, edit.Path)))
	}
}

func TestNothingOutsideAFolderIsWritten(t *testing.T) {
	folder, outside := newFolderOfTrees(t), t.TempDir()
	require.NoError(t, os.Symlink(outside, filepath.Join(folder, "linked")))
	require.NoError(t, os.Symlink(filepath.Join(outside, "new.json"), filepath.Join(folder, "dangling.json")))
	in, d := edit(t, folder)
	for _, path := range []string{"../a.json", "linked/a.json", "dangling.json", filepath.Join(outside, "a.json"), "a.txt", ".git/a.json", "_old/a.json", ""} {
		refused(t, in, "save", saveRequest{d.Name, []fileEdit{{Path: path, Text: nap}}}, http.StatusForbidden, "cannot")
	}
	refused(t, in, "save", saveRequest{d.Name, []fileEdit{{Path: "package.json", Text: "{}"}}}, http.StatusUnprocessableEntity, "neither")
	written, _ := os.ReadDir(outside)
	assert.Empty(t, written)
}

func TestSavingAFolderInAGameInstallsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, g := newFolderOfTrees(t), newTestGame()
		require.NoError(t, g.ai.LoadFolder(os.DirFS(folder), "."))
		g.run(t, Files(folder))
		d := open(t, g, "day")
		assert.True(t, d.Writable && d.Running && d.File.Writable)
		assert.Equal(t, g.pollFor(t, 0, pollRequest{Tree: "day"}).Census.Version, call[checked](t, g, "check", checkRequest{Name: "day"}).Version)

		tune := func(pause string) saveRequest {
			return saveRequest{"day", []fileEdit{editOf("tuning.json", tuning(`"1s"`), tuning(pause))}}
		}
		refused(t, g, "save", tune(`"soon"`), http.StatusUnprocessableEntity, `"soon" is not a duration`)
		call[[]string](t, g, "save", tune(`"7s"`))
		g.between(t, func() {
			assert.Equal(t, "7s", g.ai.Tree("day").Blueprint().Root.Tree.Constants[0].Values["Pause"])
		})
	})
}

func TestSavingAFolderReloadsOnlyWhatChanged(t *testing.T) {
	for _, name := range []string{".", "trees"} {
		synctest.Test(t, func(t *testing.T) {
			folder, g := newFolderOfTrees(t), newTestGame()
			writeFile(t, folder, "other.json", strings.Replace(nap, "nap", "other", 1))
			root := os.DirFS(strings.TrimSuffix(folder, name))
			require.NoError(t, g.ai.LoadFolder(root, name))
			other := g.ai.Tree("other").Blueprint()
			g.run(t, Files(folder))
			call[[]string](t, g, "save", saveRequest{"day", []fileEdit{editOf("tuning.json", tuning(`"1s"`), tuning(`"7s"`))}})
			g.between(t, func() {
				saved := g.ai.Tree("day").Blueprint()
				assert.NoError(t, g.ai.LoadFolder(root, name))
				assert.Same(t, saved, g.ai.Tree("day").Blueprint(), "a watcher finds nothing left to do")
				assert.Same(t, other, g.ai.Tree("other").Blueprint())
			})
		})
	}
}

func TestAFileThatCallsAGamesTreeHasItsVersion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, g := newFolderOfTrees(t), newTestGame()
		g.ai.MustCompile(blueprint.NewTree("nap", blueprint.Idle()))
		tree, err := blueprint.Load(os.DirFS(folder), "day.json")
		require.NoError(t, err)
		g.spawn(t, tree, 1)
		g.run(t, Files(filepath.Join(folder, "day.json")))
		assert.Equal(t, g.pollFor(t, 0, pollRequest{Tree: "day"}).Census.Version,
			call[checked](t, g, "check", checkRequest{"day", []fileText{{"day.json", day}}}).Version)
	})
}
