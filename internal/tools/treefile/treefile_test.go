package treefile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

func TestFormatsAreToldByContents(t *testing.T) {
	const tree = `{"title": "t", "root": "1", "nodes": {"1": {"id": "1", "name": "Succeeder"}}}`
	path := filepath.Join(t.TempDir(), "tree")
	for text, want := range map[string]Format{
		`{"version": 1, "name": "t", "root": {"idle": []}}`:                 Native,
		`<root><BehaviorTree ID="t"><AlwaysSuccess/></BehaviorTree></root>`: BTCPP,
		tree:                                  Behavior3,
		`{"trees": [` + tree + `]}`:           Behavior3,
		`{"data": {"trees": [` + tree + `]}}`: Behavior3,
	} {
		write(t, path, "\uFEFF\r\n"+text)
		f, err := Open(path, Options{})
		require.NoError(t, err)
		assert.Equal(t, want, f.Format)
		assert.Equal(t, "t", f.Tree.Name)
	}
}

func TestAMergeConflictIsNotTakenForXML(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tree.json")
	write(t, path, "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n")
	_, err := Open(path, Options{})
	assert.EqualError(t, err, path+":1: a merge conflict starts here; resolve it first")
}

func TestReferencesStayWithinTheRoot(t *testing.T) {
	game := t.TempDir()
	guard := filepath.Join(game, "units", "guard.json")
	write(t, guard, `{"version": 1, "name": "t", "root": {"subtree": "lib", "file": "../lib.json"}}`)
	write(t, filepath.Join(game, "lib.json"), `{"version": 1, "name": "lib", "root": {"idle": []}}`)

	_, err := Open(guard, Options{})
	assert.EqualError(t, err, guard+`:1: t/lib: file "../lib.json": it lies outside the folder that trees are read from`)
	_, err = Open(guard, Options{Root: game})
	assert.NoError(t, err)
	_, err = Open(guard, Options{Root: t.TempDir()})
	assert.ErrorContains(t, err, "the file is not within the root folder")

	t.Chdir(game)
	f, err := Open(guard, Options{})
	require.NoError(t, err)
	assert.Equal(t, "units/guard.json", f.Name)

	t.Chdir("units")
	write(t, "guard.json", `{"version": 1, "name": "t", "root": {"subtree": "lib", "file": "link.json"}}`)
	if os.Symlink("../lib.json", "link.json") == nil {
		_, err = Open("guard.json", Options{})
		assert.ErrorContains(t, err, "a link leads out of the folder that trees are read from")

		require.NoError(t, os.Remove("link.json"))
		require.NoError(t, os.Symlink(filepath.Join(game, "lib.json"), "link.json"))
		_, err = Open("guard.json", Options{Root: ".."})
		assert.NoError(t, err, "an absolute link that stays inside")
	}
}

func TestWritingFollowsLinksToAFileThatIsNotThereYet(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("real/deep", 0o755))
	for link, target := range map[string]string{"short": "real/deep", "real/deep/b.json": "../c.json", "a.json": "short/b.json", "loop": "loop"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	require.NoError(t, Write("a.json", []byte("new")))
	data, err := os.ReadFile("real/c.json")
	require.NoError(t, err)
	assert.Equal(t, "new", string(data))

	assert.EqualError(t, Write("loop", nil), "cannot write loop: too many links")
	assert.EqualError(t, Write("none/a.json", nil), "cannot write none/a.json: its folder does not exist")
}
