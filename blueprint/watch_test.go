package blueprint_test

import (
	"errors"
	"io/fs"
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

// faultyFS calls before ahead of every Open, Stat and Read, which fails if that does.
type faultyFS struct {
	files  fs.FS
	before func() error
}

type faultyFile struct {
	fs.File
	before func() error
}

func (f *faultyFS) Open(name string) (fs.File, error) {
	if err := f.before(); err != nil {
		return nil, err
	}
	file, err := f.files.Open(name)
	return faultyFile{file, f.before}, err
}

func (f faultyFile) Stat() (fs.FileInfo, error) {
	if err := f.before(); err != nil {
		return nil, err
	}
	return f.File.Stat()
}

func (f faultyFile) Read(p []byte) (int, error) {
	if err := f.before(); err != nil {
		return 0, err
	}
	return f.File.Read(p)
}

// watchLibrary follows a tree that calls into library.json, and has loaded it once.
func watchLibrary(t *testing.T, load func(fs.FS, string) (*blueprint.Tree, error)) (*blueprint.Watcher, *faultyFS, func(wait string)) {
	files := folder("t.json", fileWith(`{"subtree": "t", "file": "library.json"}`))
	edit := func(wait string) {
		files["library.json"] = &fstest.MapFile{Data: []byte(fileWith(`{"wait": "` + wait + `"}`))}
	}
	edit("1s")
	disk := &faultyFS{files, func() error { return nil }}
	w := blueprint.Watch(disk, "t.json", load)
	w.Interval = 0
	assert.Equal(t, "wait duration=1s", poll(w))
	return w, disk, edit
}

// latest polls until all is quiet, and returns the last news.
func latest(w *blueprint.Watcher) string {
	last := "unchanged"
	for range 20 {
		if news := poll(w); news != "unchanged" {
			last = news
		}
	}
	return last
}

func TestWatcherDropsNoEditWhicheverCallsFail(t *testing.T) {
	twice := func(fsys fs.FS, name string) (*blueprint.Tree, error) {
		_, _ = blueprint.Load(fsys, name)
		return blueprint.Load(fsys, name)
	}
	for _, load := range []func(fs.FS, string) (*blueprint.Tree, error){blueprint.Load, twice} {
		for first := range 30 {
			for length := 1; length <= 4; length++ {
				w, disk, edit := watchLibrary(t, load)
				edit("2s")
				calls := 0
				disk.before = func() error {
					if calls++; calls > first && calls <= first+length {
						return errors.New("too many open files")
					}
					return nil
				}
				assert.Equal(t, "wait duration=2s", latest(w), "%d calls fail after %d", length, first)
			}
		}
	}
}

func TestWatcherEndsOnTheLastOfEditsThatComeWhileItReads(t *testing.T) {
	for undone := range 20 {
		for redone := undone + 1; redone < 24; redone++ {
			w, disk, edit := watchLibrary(t, blueprint.Load)
			edit("2s")
			calls := 0
			disk.before = func() error {
				if wait, due := map[int]string{undone: "1s", redone: "2s"}[calls]; due {
					edit(wait)
				}
				calls++
				return nil
			}
			assert.Equal(t, "wait duration=2s", latest(w), "undone at call %d, redone at %d", undone, redone)
		}
	}
}

func TestWatcherTakesAFailedLookForNoChange(t *testing.T) {
	w, disk, _ := watchLibrary(t, blueprint.Load)
	err := errors.New("too many open files")
	disk.before = func() error {
		defer func() { err = nil }()
		return err
	}
	assert.Equal(t, "unchanged", latest(w))
}

func TestWatcherFollowsAFolderThatItsLoaderLists(t *testing.T) {
	fsys := folder("a.json", fileWith(`{"idle": []}`))
	w := blueprint.Watch(fsys, "*.json", func(fsys fs.FS, pattern string) (*blueprint.Tree, error) {
		assert.NoError(t, fstest.TestFS(fsys, "a.json"))
		names, _ := fs.Glob(fsys, pattern)
		return blueprint.Load(fsys, names[len(names)-1])
	})
	w.Interval = 0
	assert.Equal(t, "idle", poll(w))
	assert.Equal(t, "unchanged", poll(w))
	fsys["b.json"] = &fstest.MapFile{Data: []byte(fileWith(`{"fail": []}`))}
	assert.Equal(t, "fail", poll(w))
}
