package treefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces a file in one step, so that no reader and no crash meets half of it.
// It keeps the file's permissions, and a link stays a link.
func Write(path string, data []byte) error {
	target, err := followLinks(path)
	if err == nil {
		err = replace(target, data)
	}
	switch {
	case err == nil:
		return nil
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

func replace(path string, data []byte) error {
	mode := fs.FileMode(0o666)
	info, err := os.Stat(path)
	exists := err == nil
	if exists {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
	}
	temporary, err := os.OpenFile(filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if _, err = temporary.Write(data); err == nil && exists {
		err = temporary.Chmod(mode) // whatever the umask
	}
	if err := cmp.Or(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
