package blueprint

import (
	"io/fs"
	"maps"
	"time"
)

// Watcher follows the files of a tree, for hot reload. It starts no goroutine:
// the game calls [Watcher.Poll] between frames, and hands each new tree to its plugin.
type Watcher struct {
	// Interval is the least time between two looks at the files.
	// [Watch] sets it to a quarter of a second.
	Interval time.Duration

	fsys   fs.FS
	name   string
	load   func(fs.FS, string) (*Tree, error)
	polled time.Time
	// seen holds what the last load got for each file that it asked for, even in vain.
	seen map[string]fingerprint
}

// Watch returns a watcher for the tree that load reads from a file.
// For a JSON file, load is [Load].
func Watch(fsys fs.FS, name string, load func(fs.FS, string) (*Tree, error)) *Watcher {
	return &Watcher{Interval: time.Second / 4, fsys: fsys, name: name, load: load}
}

// Poll loads the tree the first time, and again whenever one of its files has
// changed or can be read again. Otherwise it returns nil and no error, so a bad or
// half-written file is reported once. It is cheap enough to call every frame.
func (w *Watcher) Poll() (*Tree, error) {
	if w.seen != nil && time.Since(w.polled) < w.Interval {
		return nil, nil
	}
	w.polled = time.Now()
	if w.seen != nil && !w.changed() {
		return nil, nil
	}
	before, files := w.seen, recorder{w.fsys, map[string]fingerprint{}}
	tree, err := w.load(files, w.name)
	w.seen = files.seen
	if before != nil && maps.Equal(before, w.seen) && !files.isTorn() {
		return nil, nil // it was only the look that failed
	}
	return tree, err
}

func (w *Watcher) changed() bool {
	for name, before := range w.seen {
		if fingerprintOf(readWhole(w.fsys, name)) != before {
			return true
		}
	}
	return false
}
