package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/archebt/arche-bt/internal/base/jsonfile"
)

// ReadFile returns a file's text without its byte order mark. All the files of an
// import together may be as large as one. The error leaves out the file's name.
func (im *Import) ReadFile(fsys fs.FS, name string) ([]byte, error) {
	data, err := jsonfile.Read(fsys, name)
	switch im.bytes += len(data); {
	case err != nil:
		return nil, errors.New(jsonfile.Cause(err))
	case im.bytes > jsonfile.MaxSize:
		return nil, fmt.Errorf("the input is larger than %d MiB", jsonfile.MaxSize>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not UTF-8 text")
	}
	return jsonfile.TrimMark(data), nil
}
