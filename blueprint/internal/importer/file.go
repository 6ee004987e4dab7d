package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// ReadFile returns a file's text without its byte order mark.
// All the files of an import together may hold [MaxBytes].
func (im *Import) ReadFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, cause(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(MaxBytes-im.bytes+1)))
	im.bytes += len(data)
	switch {
	case err != nil:
		return nil, cause(err)
	case im.bytes > MaxBytes:
		return nil, fmt.Errorf("the input is larger than %d MiB", MaxBytes>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not UTF-8 text")
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF")), nil
}

// cause leaves out the file's name, which a problem gives anyway.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
