package inspector

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/archebt/arche-bt/internal/recording"
)

// Replay returns a debugger for a file that a [bttask.Recorder] wrote, with no game.
// A file that is cut short opens with the frames that it has, which are the latest; see [Inspector.Lost].
func Replay(path string, options ...Option) (*Inspector, error) {
	rec, err := readRecording(path)
	if inner, is := errors.AsType[*fs.PathError](err); is {
		err = inner.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	in, _ := configure(options)
	in.source = &replay{newPast(rec, runID(rand.Uint32()), newVersion), filepath.Base(path)}
	in.handler = in.routes()
	return in, nil
}

func readRecording(path string) (*recording.Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return recording.Read(file)
}

// Lost returns how many frames the file of a [Replay] lacks for being cut short.
func (in *Inspector) Lost() int64 {
	if r, is := in.source.(*replay); is {
		return r.past.Lost
	}
	return 0
}

// replay is the [source] that is a file.
type replay struct {
	past *past
	name string
}

func (*replay) trees(context.Context) ([]string, error) { return nil, nil }

// recordedTrees lists the last version of each tree first.
func (r *replay) recordedTrees(context.Context) (names []string, _ error) {
	var earlier []string
	for _, tree := range r.past.Trees {
		if name := r.past.documentOf(tree); !tree.IsReplaced {
			names = append(names, name)
		} else if name != "" {
			earlier = append(earlier, name)
		}
	}
	slices.Reverse(earlier)
	return append(names, earlier...), nil
}

func (r *replay) tree(_ context.Context, name string) (wireFile, error) {
	if v := r.past.documents[name]; v != nil {
		return v.file(), nil
	}
	return wireFile{}, refuse(http.StatusNotFound, "there is no tree %.100q", name)
}

func (r *replay) find(_ context.Context, request findRequest) (agentID, error) {
	if request.Frame == nil {
		return r.past.find(request.ID, r.past.Last())
	}
	return r.past.find(request.ID, *request.Frame)
}

// poll has no news. It is how a page learns of the file, and that the command has ended.
func (r *replay) poll(_ context.Context, request pollRequest) (snapshot, error) {
	if request.Introduction == nil {
		time.Sleep(4 * minInterval)
	}
	p := r.past
	return snapshot{Run: p.run, Frame: p.Last(), Recorded: &wireSpan{p.First(), p.Last()}, Replay: &wireReplay{r.name, p.Panic, p.Lost}}, nil
}

func (*replay) command(context.Context, commandRequest) (struct{}, error) {
	return struct{}{}, refuse(http.StatusBadRequest, "a recording takes no orders")
}

func (r *replay) recall(_ context.Context, request recallRequest) (recalled, error) {
	return r.past.recall(request), nil
}

func (r *replay) endings(_ context.Context, request endingsRequest) ([]wireEnding, error) {
	return r.past.endings(request)
}
