package bttask

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/archebt/arche-bt/internal/recording"
)

// Recorder keeps the recent steps of all agents, with their reasons, values and events, and the trees as they were.
// The inspector of its plugin looks back through it, and "arche-bt replay" opens the file that it writes.
// A reset of the world, or a [Plugin.Load], empties it. Use it on the game's goroutine.
type Recorder struct {
	plugin *Plugin
	ring   *recording.Ring
}

// Record turns the recorder on. It takes size bytes now, and from then on overwrites its oldest frames.
//
// Panics if size is less than 64 KiB or more than 1 GiB, if the plugin has a recorder already, or inside a leaf or hook.
func (p *Plugin) Record(size int) *Recorder {
	switch b := p.state(); {
	case size < recording.MinSize || size > recording.MaxSize:
		panic(fmt.Sprintf("bttask: a recorder takes from 64 KiB to 1 GiB, such as 16<<20, not %d bytes", size))
	case b.Ring() != nil:
		panic("bttask: the plugin has a recorder already")
	case b.Busy():
		panic("bttask: a recorder cannot be started inside a leaf, hook or task system")
	}
	p.b.SetRing(recording.NewRing(size, p.b.Trees()))
	return &Recorder{p, p.b.Ring()}
}

// Close stops recording, and frees the memory.
func (r *Recorder) Close() {
	if r.ring != nil {
		r.plugin.b.SetRing(nil)
		r.ring = nil
	}
}

func (r *Recorder) copy() (*recording.Recording, error) {
	b := r.plugin.state()
	if r.ring == nil {
		return nil, errors.New("the recorder was closed")
	} else if _, _, _, inStep := b.Machine().At(); inStep {
		return nil, errors.New("a recording cannot be written inside a leaf or hook; write it after the update")
	}
	return b.Recording(nil), nil
}

// WriteTo writes what has been recorded, and recording goes on. It also works after a panic has come out of an update.
func (r *Recorder) WriteTo(w io.Writer) (int64, error) {
	rec, err := r.copy()
	if err != nil {
		return 0, err
	}
	return rec.WriteTo(w)
}

// WriteFile is [Recorder.WriteTo] for a file, which it creates or replaces.
func (r *Recorder) WriteFile(path string) error { return r.writeFile(path, "") }

// WriteOnPanic is to be deferred. If the function panics, it writes the file with the
// panic's message, and lets the panic go on. It tells standard error if it could not.
func (r *Recorder) WriteOnPanic(path string) {
	cause := recover()
	if cause == nil {
		return
	}
	defer panic(cause)
	if err := r.writeFile(path, fmt.Sprintf("%.2000s", fmt.Sprint(cause))); err != nil {
		fmt.Fprintln(os.Stderr, "bttask: the recording was not written:", err)
	}
}

func (r *Recorder) writeFile(path, panicked string) error {
	rec, err := r.copy()
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	rec.Panic = panicked
	_, err = rec.WriteTo(file)
	return errors.Join(err, file.Close())
}
