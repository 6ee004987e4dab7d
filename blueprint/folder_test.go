package blueprint_test

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
)

func named(name, root string) string {
	return fmt.Sprintf(`{"version": 1, "name": %q, "root": %s}`, name, root)
}

func TestAFolderGivesTheFirstTreeOfEachFile(t *testing.T) {
	fsys := folder(
		"ai/b.JSON", named("b", `{"subtree": "rest", "file": "lib/shared.json"}`),
		"ai/jobs/a.json", named("a", `{"subtree": "b", "file": "../b.JSON"}, "constants": "../../tuning.json"`),
		"ai/lib/shared.json", named("shared", `null, "subtrees": [{"name": "rest", "root": {"idle": []}}]`),
		"ai/catalogue.json", `{"version": 1, "leaves": [], "constants": []}`,
		"ai/spare.json", constantsFile(`{"A": 1}`), "tuning.json", constantsFile(`{"B": 1}`),
		"ai/.#b.json", "{", "ai/_drafts/c.json", "{", "ai/b.json~", "{", "ai/notes.txt", "{", "outside.json", "{",
	)
	for _, spelling := range []string{"ai", "ai/", "./ai"} {
		trees, err := bp.LoadFolder(fsys, spelling)
		require.NoError(t, err)
		require.Len(t, trees, 2)
		assert.Equal(t, []string{"ai/b.JSON", "ai/jobs/a.json"}, []string{trees[0].Source.File, trees[1].Source.File})
		assert.Same(t, trees[0], trees[1].Root.Tree)
		assert.Contains(t, trees[1].Constants[0].Values, "B")
	}
}

func TestAFolderReportsEachFaultOnce(t *testing.T) {
	fsys := folder(
		"a.json", named("a", `{"subtree": "c", "file": "c.json"}`), "b.json", named("b", `{"subtree": "c", "file": "c.json"}`),
		"c.json", `{"version": 1, "name": "c", "rot": null}`, "d.json", constantsFile(`{"1": 1}`), "e.json", "",
	)
	_, err := bp.LoadFolder(fsys, ".")
	assert.EqualError(t, err, `c.json:1: c: unknown field "rot"; did you mean "root"?
c.json:1: c: field "root" is missing
d.json:1: "1" cannot name a constant: use letters, digits and _, no digit first, and no keyword of Go
e.json: the file is empty`)

	_, err = bp.LoadFolder(fsys, "trees")
	assert.EqualError(t, err, "trees: there is no such folder")
	_, err = bp.LoadFolder(fsys, "a.json")
	assert.EqualError(t, err, "a.json: it is not a folder")
}

func TestAFolderHasALimitOfFiles(t *testing.T) {
	var files []string
	for i := range 2049 {
		files = append(files, fmt.Sprintf("%04d.json", i), constantsFile(`{}`))
	}
	_, err := bp.LoadFolder(folder(files...), ".")
	assert.EqualError(t, err, "2048.json: a folder may be read from at most 2048 files")
}

// countingFS counts the files that are opened.
type countingFS struct {
	files  fs.FS
	opened int
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened++
	return c.files.Open(name)
}

func TestALookAtALargeFolderIsSpreadOverPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := folder()
		for i := range 150 {
			files[fmt.Sprint(i, ".json")] = &fstest.MapFile{Data: []byte(named(fmt.Sprint(i), `{"idle": []}`))}
		}
		disk := &countingFS{files: files}
		w := bp.WatchFolder(disk, ".")
		look := func() (opened []int, loaded int) {
			time.Sleep(w.Interval)
			for range 4 {
				disk.opened = 0
				trees, err := w.Poll()
				require.NoError(t, err)
				opened, loaded = append(opened, disk.opened), loaded+len(trees)
			}
			return opened, loaded
		}
		_, loaded := look()
		assert.Equal(t, 150, loaded)
		opened, loaded := look()
		assert.Equal(t, []int{64, 64, 23, 0}, opened)
		assert.Zero(t, loaded)
		files["77.json"].Data = []byte(named("77", `{"fail": []}`))
		_, loaded = look()
		assert.Equal(t, 150, loaded)
	})
}
