package blueprint

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// recorder is the file system that a [Watcher] gives to its loader. It reads each file
// whole and serves it from memory, so a fingerprint is of exactly what the loader got.
type recorder struct {
	fsys fs.FS
	seen map[string]fingerprint
}

func (r recorder) Open(name string) (fs.File, error) {
	file, err := readWhole(r.fsys, name)
	sum := fingerprintOf(file, err)
	if first, again := r.seen[name]; again && first != sum {
		sum = torn
	}
	if r.seen[name] = sum; err != nil {
		return nil, err
	}
	return file, nil
}

func (r recorder) isTorn() bool {
	for _, sum := range r.seen {
		if sum == torn {
			return true
		}
	}
	return false
}

// fingerprint is a digest of a file's contents, a folder's names, or the error of reading either.
// Times and sizes would miss an edit that follows another within the clock's grain.
type fingerprint struct {
	sum    [sha256.Size]byte
	failed bool
}

// torn marks a file that gave one load two different answers. No file has this fingerprint.
var torn fingerprint

func fingerprintOf(file *memoryFile, err error) fingerprint {
	if err != nil {
		return fingerprint{sha256.Sum256([]byte(err.Error())), true}
	}
	return fingerprint{sum: sha256.Sum256(file.data)}
}

// maxWatched is more than any reader accepts.
const maxWatched = 64 << 20

func readWhole(fsys fs.FS, name string) (*memoryFile, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	whole := &memoryFile{}
	if whole.info, err = file.Stat(); err != nil {
		return nil, err
	}
	if folder, canList := file.(fs.ReadDirFile); canList && whole.info.IsDir() {
		whole.entries, err = folder.ReadDir(-1)
		slices.SortFunc(whole.entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		for _, entry := range whole.entries {
			whole.data = append(whole.data, entry.Name()+"/"...)
		}
		return whole, err
	}
	if whole.info.Size() <= maxWatched {
		whole.data, err = io.ReadAll(io.LimitReader(file, maxWatched+1))
	}
	if max(whole.info.Size(), int64(len(whole.data))) > maxWatched {
		err = fmt.Errorf("the file is larger than %d MiB", maxWatched>>20)
	}
	whole.Reset(whole.data)
	return whole, err
}

// memoryFile is a file or folder that has been read.
type memoryFile struct {
	bytes.Reader
	info    fs.FileInfo
	data    []byte
	entries []fs.DirEntry
}

func (f *memoryFile) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *memoryFile) Close() error { return nil }

func (f *memoryFile) Read(p []byte) (int, error) {
	if f.info.IsDir() {
		return 0, errors.New("it is a folder")
	}
	return f.Reader.Read(p)
}

func (f *memoryFile) ReadDir(n int) (entries []fs.DirEntry, _ error) {
	switch {
	case !f.info.IsDir():
		return nil, errors.New("it is not a folder")
	case n > 0 && len(f.entries) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.entries):
		n = len(f.entries)
	}
	entries, f.entries = f.entries[:n:n], f.entries[n:]
	return entries, nil
}
