package blueprint

import (
	"io/fs"
	"maps"
	"math"
	"slices"
	"time"
)

// Watcher follows the files of a tree, for hot reload. It starts no goroutine:
// the game calls [Watcher.Poll] between frames, and hands each new tree to its plugin.
type Watcher struct {
	// Interval is the least time between two looks at the files.
	// [Watch] sets it to a quarter of a second.
	Interval time.Duration

	files watched[*Tree]
}

// FolderWatcher is a [Watcher] for all that [LoadFolder] reads. It also notices files that come and go.
type FolderWatcher struct {
	// Interval is the least time between two looks at the files.
	// [WatchFolder] sets it to a quarter of a second.
	Interval time.Duration

	files watched[[]*Tree]
}

const defaultInterval, filesPerPoll = time.Second / 4, 64

// Watch returns a watcher for the tree that load reads from a file.
// For a JSON file, load is [Load].
func Watch(fsys fs.FS, name string, load func(fs.FS, string) (*Tree, error)) *Watcher {
	return &Watcher{defaultInterval, watched[*Tree]{fsys: fsys, name: name, load: load}}
}

// WatchFolder returns a watcher for the trees of a folder.
func WatchFolder(fsys fs.FS, folder string) *FolderWatcher {
	return &FolderWatcher{defaultInterval, watched[[]*Tree]{fsys: fsys, name: folder, load: LoadFolder}}
}

// Poll loads the tree the first time, and again whenever one of its files has
// changed or can be read again. Otherwise it returns nil and no error, so a bad or
// half-written file is reported once. It is cheap enough to call every frame.
func (w *Watcher) Poll() (*Tree, error) { return w.files.poll(w.Interval, math.MaxInt) }

// Poll is [Watcher.Poll] for a folder. After a change it returns all the trees, changed or not.
// It spreads its look at a large folder over several calls, so that no frame bears it all.
func (w *FolderWatcher) Poll() ([]*Tree, error) { return w.files.poll(w.Interval, filesPerPoll) }

// watched are the files that a T is loaded from.
type watched[T any] struct {
	fsys   fs.FS
	name   string
	load   func(fs.FS, string) (T, error)
	polled time.Time
	// seen holds what the last load got for each file that it asked for, even in vain.
	seen map[string]fingerprint
	// unread are the files that the current look has yet to compare.
	unread []string
}

func (w *watched[T]) poll(interval time.Duration, mostFiles int) (none T, _ error) {
	if len(w.unread) == 0 {
		if w.seen != nil && time.Since(w.polled) < interval {
			return none, nil
		}
		w.polled, w.unread = time.Now(), slices.Collect(maps.Keys(w.seen))
	}
	if w.seen != nil && !w.changed(mostFiles) {
		return none, nil
	}
	before, files := w.seen, recorder{w.fsys, map[string]fingerprint{}}
	loaded, err := w.load(files, w.name)
	w.seen, w.unread = files.seen, nil
	if before != nil && maps.Equal(before, w.seen) && !files.isTorn() {
		return none, nil // it was only the look that failed
	}
	return loaded, err
}

func (w *watched[T]) changed(mostFiles int) bool {
	names := w.unread[:min(mostFiles, len(w.unread))]
	w.unread = w.unread[len(names):]
	return slices.ContainsFunc(names, func(name string) bool { return fingerprintOf(readWhole(w.fsys, name)) != w.seen[name] })
}
