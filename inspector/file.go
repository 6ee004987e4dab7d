package inspector

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// absent is the version of a file that does not exist yet.
const absent = "absent"

// treeFile is a file that the inspector was given.
type treeFile struct {
	path, root string
	mayBeNew   bool
	// name is that of its tree when it was given. Pages ask by this name, never by a path.
	name string
}

// fileContents is a tree file as it is on disk now.
type fileContents struct {
	tree     *blueprint.Tree
	version  string
	writable bool
	// fsys and name are where the file's calls into other files start from.
	fsys fs.FS
	name string
}

func (in *Inspector) addFile(f treeFile) error {
	contents, err := f.read()
	if err != nil {
		return err
	}
	f.name = contents.tree.Name
	if other := in.file(f.name); other != nil {
		return fmt.Errorf("%s and %s both hold a tree named %q", other.path, f.path, f.name)
	}
	in.files = append(in.files, f)
	return nil
}

func (in *Inspector) file(name string) *treeFile {
	for i := range in.files {
		if in.files[i].name == name {
			return &in.files[i]
		}
	}
	return nil
}

func (f *treeFile) read() (fileContents, error) {
	// The version is taken first: if the file changes between the two reads, saving is refused.
	version := f.version()
	if version == absent && f.mayBeNew {
		return f.blank()
	}
	opened, err := treefile.Open(f.path, treefile.Options{Root: f.root})
	if err != nil {
		return fileContents{}, err
	}
	return fileContents{opened.Tree, version, opened.Format == treefile.Native, opened.FS, opened.Name}, nil
}

func (f *treeFile) blank() (fileContents, error) {
	name, isJSON := strings.CutSuffix(filepath.Base(f.path), ".json")
	if !isJSON {
		return fileContents{}, fmt.Errorf("%s: there is no such file, and the name of a new one must end in .json", f.path)
	}
	if _, err := os.Stat(filepath.Dir(f.path)); err != nil {
		return fileContents{}, fmt.Errorf("%s: there is no such folder", filepath.Dir(f.path))
	}
	return fileContents{tree: &blueprint.Tree{Name: name}, version: absent, writable: true, name: filepath.Base(f.path)}, nil
}

func (f *treeFile) version() string {
	data, err := jsonfile.Read(os.DirFS(filepath.Dir(f.path)), filepath.Base(f.path))
	if errors.Is(err, fs.ErrNotExist) {
		return absent
	}
	return digest(data) // any other error is told when the file is opened
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

// write replaces the file in one step, so that no reader and no crash meets half of it.
// It keeps the file's permissions, and a link stays a link.
func (f *treeFile) write(data []byte) error {
	path, mode := f.path, fs.FileMode(0o666)
	info, err := os.Stat(path)
	exists := err == nil
	if exists {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fmt.Errorf("%s is read-only", f.path)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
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
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// callsInto reports whether any tree that this one calls was read from the file at path.
func (c fileContents) callsInto(path string) bool {
	target, err := os.Stat(path)
	return err == nil && c.writable && slices.ContainsFunc(c.tree.Trees(), func(tree *blueprint.Tree) bool {
		info, err := fs.Stat(c.fsys, tree.Source.File)
		return err == nil && os.SameFile(info, target)
	})
}
