package treefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Write replaces a file in one step, so that no reader and no crash meets half of it.
// It keeps the file's permissions, and a link stays a link.
func Write(path string, data []byte) error { return WriteAll(map[string][]byte{path: data}) }

// WriteAll is [Write] for files that belong together. It replaces none until all are written beside their places.
func WriteAll(files map[string][]byte) error {
	type move struct{ path, from, to string }
	var moves []move
	for _, path := range slices.Sorted(maps.Keys(files)) {
		target, err := followLinks(path)
		if err != nil {
			return cannotWrite(path, err)
		}
		temporary := filepath.Join(filepath.Dir(target), "."+rand.Text()+".tmp")
		defer os.Remove(temporary)
		if err := writeLike(target, temporary, files[path]); err != nil {
			return cannotWrite(path, err)
		}
		moves = append(moves, move{path, temporary, target})
	}
	for _, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return cannotWrite(m.path, err)
		}
	}
	return nil
}

func cannotWrite(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("its folder does not exist")
	case errors.Unwrap(err) != nil: // the system's errors name the temporary file
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// followLinks is [filepath.EvalSymlinks] for a file that need not exist.
func followLinks(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		// Split, unlike Dir, leaves a ".." for the system to resolve.
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		if path, err = os.Readlink(filepath.Join(folder, name)); err != nil {
			return filepath.Join(folder, name), nil
		}
		if !filepath.IsAbs(path) {
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", errors.New("too many links")
}

// writeLike creates a file with the permissions of the one that it is to replace.
func writeLike(target, path string, data []byte) error {
	mode := fs.FileMode(0o666)
	info, err := os.Stat(target)
	exists := err == nil
	if exists {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
	}
	temporary, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = temporary.Write(data); err == nil && exists {
		err = temporary.Chmod(mode) // whatever the umask
	}
	return cmp.Or(err, temporary.Sync(), temporary.Close())
}
