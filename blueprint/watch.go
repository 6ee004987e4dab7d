package blueprint

import (
	"crypto/sha256"
	"io"
	"io/fs"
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
	// seen holds every file that the last load asked for, even in vain.
	seen map[string]fingerprint
}

// Watch returns a watcher for the tree that load reads from a file.
// For a JSON file, load is [Load].
func Watch(fsys fs.FS, name string, load func(fs.FS, string) (*Tree, error)) *Watcher {
	return &Watcher{Interval: time.Second / 4, fsys: fsys, name: name, load: load}
}

// Poll loads the tree the first time, and again whenever one of its files has
// changed. Otherwise it returns nil and no error, so a bad or half-written file is
// reported once. It is cheap enough to call every frame.
func (w *Watcher) Poll() (*Tree, error) {
	if w.seen != nil && (time.Since(w.polled) < w.Interval || !w.changed()) {
		return nil, nil
	}
	w.seen, w.polled = map[string]fingerprint{}, time.Now()
	return w.load(recorder{w.fsys, w.seen}, w.name)
}

func (w *Watcher) changed() bool {
	w.polled = time.Now()
	for name, before := range w.seen {
		if fingerprintOf(w.fsys, name) != before {
			return true
		}
	}
	return false
}

// fingerprint is a digest of a file's contents, or zero if it cannot be read.
// Times and sizes would miss an edit that follows another within the clock's grain.
type fingerprint [sha256.Size]byte

func fingerprintOf(fsys fs.FS, name string) (sum fingerprint) {
	const most = 64 << 20 // more than any reader accepts
	file, err := fsys.Open(name)
	if err != nil {
		return sum
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, io.LimitReader(file, most)); err == nil {
		digest.Sum(sum[:0])
	}
	return sum
}

// recorder notes each file before it is read, so that a write during
// the reading shows as a change at the next look.
type recorder struct {
	fsys fs.FS
	seen map[string]fingerprint
}

func (r recorder) Open(name string) (fs.File, error) {
	if _, seen := r.seen[name]; !seen {
		r.seen[name] = fingerprintOf(r.fsys, name)
	}
	return r.fsys.Open(name)
}
