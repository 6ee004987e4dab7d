package bttask

import (
	"io/fs"
	"log/slog"

	"github.com/archebt/arche-bt/blueprint"
)

// LoadFolder installs the trees that [blueprint.LoadFolder] finds: all or none.
// [Plugin.Tree] then returns each by its name.
func (p *Plugin) LoadFolder(fsys fs.FS, folder string) error {
	sources, err := blueprint.LoadFolder(fsys, folder)
	if err != nil {
		return err
	}
	return p.Install(sources...)
}

// WatchFolder keeps the plugin's trees in step with a folder. Before an update, and at most four times a second,
// it installs the trees of new files and reloads every tree that an edit reaches: all or none.
// A tree whose file is deleted stays as it was.
//
// Report is told of the trees that were added or reloaded, or of the error for which all the old ones run on.
// If it is nil, the default logger of log/slog is.
func (p *Plugin) WatchFolder(fsys fs.FS, folder string, report func(changed []*Tree, err error)) (stop func()) {
	if report == nil {
		report = logChanges
	}
	watcher := blueprint.WatchFolder(fsys, folder)
	return p.Gate(func() bool {
		var changed []*Tree
		sources, err := watcher.Poll()
		if sources != nil {
			changed, err = p.installChanged(sources)
		}
		if len(changed) > 0 || err != nil {
			report(changed, err)
		}
		return true
	})
}

func logChanges(changed []*Tree, err error) {
	if err != nil {
		slog.Error("bttask: the old trees run on:\n" + err.Error())
	}
	for _, tree := range changed {
		slog.Info("bttask: loaded", "tree", tree.Name())
	}
}
