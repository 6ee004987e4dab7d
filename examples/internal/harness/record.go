package harness

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/bttask"
)

// ringSize is what the recorder of each world takes.
const ringSize = 32 << 20

// recording is the recorder of one world, and the file for it, if any.
type recording struct {
	*bttask.Recorder
	file string
}

// record turns the recorders on, for -record or for the inspector to look back through.
// The file of each world after the first has that world's number before its extension.
func record(game *Game, o options) (all []recording) {
	for i, stage := range game.Stages {
		if o.record == "" && o.serve == "" || slices.ContainsFunc(game.Stages[:i], stage.sharesWorld) {
			continue
		}
		file := o.record
		if extension := filepath.Ext(file); file != "" && len(all) > 0 {
			file = fmt.Sprint(strings.TrimSuffix(file, extension), "-", len(all)+1, extension)
		}
		all = append(all, recording{stage.AI.Record(ringSize), file})
	}
	return slices.DeleteFunc(all, func(r recording) bool { return r.file == "" })
}

func writeRecordings(all []recording, out io.Writer) (err error) {
	for _, r := range all {
		if failure := r.WriteFile(r.file); failure != nil {
			err = errors.Join(err, fmt.Errorf("-record: %w", failure))
		} else {
			fmt.Fprintf(out, "\nTo look back: arche-bt replay %s\n", r.file)
		}
	}
	return err
}
