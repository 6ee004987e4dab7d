package inspector

import (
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

const nap = `{
  "version": 1,
  "name": "nap",
  "root": {"wait": "1s"}
}
`

func edit(t *testing.T, path string) (*Inspector, document) {
	in, err := Edit(path, nil)
	require.NoError(t, err)
	return in, open(t, in, path)
}

func napFor(duration string) string { return strings.Replace(nap, "1s", duration, 1) }

func TestSavingWritesOnlyTheFileThatWasGiven(t *testing.T) {
	folder := t.TempDir()
	path := writeFile(t, folder, "nap.json", strings.ReplaceAll(nap, "\n", "\r\n"))
	in, d := edit(t, path)
	version := call[[]string](t, in, "save", replacing(d, napFor("2s")))[0]

	assert.Equal(t, strings.ReplaceAll(napFor("2s"), "\n", "\r\n"), readFile(t, path), "line ends stay")
	assert.Equal(t, version, open(t, in, path).File.Version)
	all, _ := filepath.Glob(filepath.Join(folder, "*"))
	assert.Equal(t, []string{path}, all)

	const xml = `<root><BehaviorTree ID="t"><AlwaysSuccess/></BehaviorTree></root>`
	in, d = edit(t, writeFile(t, folder, "t.xml", xml))
	refused(t, in, "save", replacing(d, nap), http.StatusForbidden, "never written")
}

func TestAFileLaidOutByHandStaysUntilItsMeaningChanges(t *testing.T) {
	const byHand = `{"version":1,"name":"nap","root":{"wait":"1s"}}`
	path := writeFile(t, t.TempDir(), "nap.json", byHand)
	in, d := edit(t, path)
	request := replacing(d, nap)
	request.Files[0].Unchanged = true
	assert.Equal(t, d.File.Version, call[[]string](t, in, "save", request)[0])
	assert.Equal(t, byHand, readFile(t, path))
}

func TestAFileThatChangedOrAppearedIsNotOverwritten(t *testing.T) {
	for _, theirs := range []string{napFor("9s"), "<<<<<<< half a merge", ""} {
		for _, path := range []string{writeFile(t, t.TempDir(), "nap.json", nap), filepath.Join(t.TempDir(), "nap.json")} {
			in, d := edit(t, path)
			writeFile(t, filepath.Dir(path), "nap.json", theirs)
			refused(t, in, "save", replacing(d, napFor("2s")), http.StatusConflict, "has changed")
			assert.Equal(t, theirs, readFile(t, path))
		}
	}
}

func TestSavingKeepsLinksAndPermissions(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target.json"), filepath.Join(folder, "nap.json")
	require.NoError(t, os.Symlink(target, link))
	in, d := edit(t, link)
	call[[]string](t, in, "save", replacing(d, nap))

	require.NoError(t, os.Chmod(target, 0o444))
	refused(t, in, "save", replacing(open(t, in, link), napFor("2s")), http.StatusInternalServerError, link+": it is read-only")

	require.NoError(t, os.Chmod(target, 0o660))
	call[[]string](t, in, "save", replacing(open(t, in, link), napFor("2s")))
	assert.Contains(t, readFile(t, target), "2s")
	info, _ := os.Stat(target)
	assert.EqualValues(t, 0o660, info.Mode().Perm())
}

func TestOnlyTreeFilesWithinTheRootAreRead(t *testing.T) {
	outer := t.TempDir()
	folder := filepath.Join(outer, "trees")
	require.NoError(t, os.Mkdir(folder, 0o755))
	require.NoError(t, os.Symlink(writeFile(t, outer, "out.json", nap), filepath.Join(folder, "link.json")))
	writeFile(t, folder, "nap.txt", nap)
	writeFile(t, folder, "nap.json", nap)
	in, d := edit(t, filepath.Join(folder, "new.json"))
	for path, isRead := range map[string]bool{"nap.json": true, "nap.txt": false, "../out.json": false, "link.json": false} {
		files := call[[]wireFile](t, in, "read", readRequest{Name: d.Name, Files: []fileVersion{{Path: path}}})
		assert.Equal(t, isRead, len(files) == 1 && len(files[0].Trees) == 1, path)
	}
	assert.Empty(t, call[[]wireFile](t, in, "read", readRequest{Name: d.Name, Files: []fileVersion{{"nap.json", digest([]byte(nap))}}}))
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

func TestCheckingPrefersThePagesFilesToTheDisks(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "nap.json", nap)
	in, d := edit(t, filepath.Join(folder, "day.json"))
	day := fileText{"day.json", `{"version": 1, "name": "day", "root": {"subtree": "nap", "file": "nap.json"}}`}
	assert.Empty(t, checkText(t, in, d, day.Text))
	assert.Equal(t, []problem{{File: "nap.json", Line: 4, Message: "duration is negative: -1s"}},
		call[checked](t, in, "check", checkRequest{d.Name, []fileText{day, {"nap.json", napFor("-1s")}}}).Problems)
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

		refused(t, g, "save", replacing(open(t, g, "nap"), napFor("soon")), http.StatusUnprocessableEntity, `"soon" is not a duration`)
		assert.Equal(t, nap, readFile(t, library))

		call[[]string](t, g, "save", replacing(open(t, g, "nap"), napFor("7s")))
		g.between(t, func() { assert.Contains(t, g.ai.Trees()[0].String(), "duration=7s") })
		onDisk := func() string {
			return call[checked](t, g, "check", checkRequest{"day", []fileText{{"day.json", readFile(t, main)}}}).Version
		}
		running := g.pollFor(t, 0, pollRequest{Tree: "day"}).Census.Version
		assert.Equal(t, running, onDisk())
		writeFile(t, folder, "nap.json", nap)
		assert.NotEqual(t, running, onDisk())
	})
}
