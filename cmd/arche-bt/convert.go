package main

import (
	"flag"
	"io"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

func defineConvert(flags *flag.FlagSet) action {
	options := treeFlags(flags)
	return func(paths []string, stdout, stderr io.Writer) error {
		if slices.ContainsFunc(expandFolders(paths), isFolder) {
			return wrongCall("name a tree file, not a folder")
		}
		file, err := openSound(paths, options)
		if err != nil {
			return err
		}
		if file.folder != nil { // its calls by name are to stay so
			file.File, err = treefile.Open(paths[0], *options)
		}
		if err != nil {
			return err
		}
		file.print(stderr, file.Warnings)
		data, err := blueprint.Marshal(file.Tree)
		if err != nil {
			return file.Locate(err)
		}
		_, err = stdout.Write(data)
		return err
	}
}
