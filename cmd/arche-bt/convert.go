package main

import (
	"flag"
	"io"

	"github.com/archebt/arche-bt/blueprint"
)

func defineConvert(flags *flag.FlagSet) action {
	options := treeFlags(flags)
	return func(paths []string, stdout, _ io.Writer) error {
		file, err := openSound(paths, options)
		if err != nil {
			return err
		}
		data, err := blueprint.Marshal(file.Tree)
		if err != nil {
			return file.Locate(err)
		}
		_, err = stdout.Write(data)
		return err
	}
}
