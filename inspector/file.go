package inspector

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// absent is the version of a file that does not exist.
const absent = "absent"

// treeFile is a file that the inspector was given. Nothing of its contents is kept.
type treeFile struct {
	// document is what pages ask for: in a game the name of the file's tree, and otherwise absolute.
	document       string
	path, absolute string
	options        treefile.Options
	imported       bool
	treefile.Place
	// folder is the one that was given, if the file was not.
	folder *folder
}

func newTreeFile(path string, options treefile.Options) (f *treeFile, err error) {
	f = &treeFile{path: path, options: options}
	if f.absolute, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	data, _ := f.bytes() // an error is told when the file is read
	f.imported = data != nil && treefile.Detect(path, data) != treefile.Native
	f.Place, err = treefile.Find(path, options.Root)
	return f, err
}

// openToEdit returns the one document of an editor without a game.
func openToEdit(path string, options treefile.Options) (*treeFile, error) {
	if isFolder(path) {
		d, err := newFolder(path, options.Root)
		if err != nil {
			return nil, err
		}
		if trees := d.index(); options.Main != "" && !slices.Contains(trees, options.Main) {
			return nil, fmt.Errorf("%s: there is no tree %.60q%s", path, options.Main, suggest.Hint(options.Main, trees))
		}
		return d.whole(options), nil
	}
	f, err := newTreeFile(path, options)
	if err != nil {
		return nil, err
	}
	f.document = f.absolute
	return f, f.checkEditable()
}

// checkEditable refuses a file that the page could not show, or not create.
func (f *treeFile) checkEditable() error {
	if f.imported {
		_, err := f.load()
		return err
	}
	data, err := f.bytes()
	switch {
	case err == nil:
		var main *blueprint.Tree
		if main, err = blueprint.UnmarshalVerbatim(data, f.Name); err == nil {
			_, err = treefile.Choose(main, f.options.Main)
		}
	case !errors.Is(err, fs.ErrNotExist):
		err = blueprint.Problems{{Message: jsonfile.Cause(err)}}
	case filepath.Ext(f.path) != ".json":
		err = fmt.Errorf("%s: there is no such file, and the name of a new one must end in .json", f.path)
	default:
		if _, err = os.Stat(filepath.Dir(f.path)); err != nil {
			err = fmt.Errorf("%s: there is no such folder", filepath.Dir(f.path))
		}
	}
	return f.Locate(err)
}

func (in *Inspector) file(document string) *treeFile {
	if i := slices.IndexFunc(in.files, func(f *treeFile) bool { return f.document == document }); i >= 0 {
		return in.files[i]
	}
	for _, d := range in.folders {
		if f := d.fileOf(document); f != nil {
			return f
		}
	}
	return nil
}

// bytes reads the file that the user named, even through a link that leaves the root.
func (f *treeFile) bytes() ([]byte, error) {
	if f.folder != nil {
		return jsonfile.Read(f.FS, f.Name)
	}
	return jsonfile.Read(os.DirFS(filepath.Dir(f.path)), filepath.Base(f.path))
}

// load returns the tree as a game would read it.
func (f *treeFile) load() (*blueprint.Tree, error) {
	opened, err := treefile.Open(f.path, f.options)
	if err != nil {
		return nil, err
	}
	return opened.Tree, nil
}

// read returns the file, or another below its root. It leaves out the trees of the version that the page has.
func (f *treeFile) read(name, known string) wireFile {
	if f.imported {
		return f.readImported()
	}
	var data []byte
	var err error
	if name == f.Name {
		data, err = f.bytes()
	} else {
		data, err = jsonfile.Read(f.FS, name)
	}
	wire := wireFile{Path: name, Trees: []wireTree{}}
	version := versionOf(data, err)
	switch {
	case version == known:
	case err != nil:
		wire.Fault = f.Locate(blueprint.Problems{{Source: blueprint.Source{File: name}, Message: jsonfile.Cause(err)}}).Error()
	default:
		wire = f.parse(name, data)
	}
	wire.Version = version
	wire.Writable = f.folder != nil && f.folder.holds(name)
	return wire
}

func (f *treeFile) parse(name string, data []byte) wireFile {
	file, err := f.parseVerbatim(name, data)
	if err != nil {
		return wireFile{Path: name, Fault: f.Locate(err).Error(), Trees: []wireTree{}}
	}
	return file
}

func (f *treeFile) parseVerbatim(name string, data []byte) (wireFile, error) {
	// The file that the user named must be a tree.
	if top, bad := jsonfile.Parse(data); bad == nil && (name != f.Name || f.folder != nil) {
		if holdsConstants(top) {
			file, problems := parseTable(name, top)
			if problems != nil {
				return file, problems
			}
			return file, nil
		}
		if isForeign(top) {
			return wireFile{Path: name, Trees: []wireTree{}}, nil
		}
	}
	main, err := blueprint.UnmarshalVerbatim(data, name)
	if err != nil {
		return wireFile{}, err
	}
	return wireFile{Path: name, Schema: main.Schema, Trees: encodeTrees(treesOfFile(main), nil)}, nil
}

// readImported takes its version from the trees, which may come from several files.
func (f *treeFile) readImported() wireFile {
	wire := wireFile{Path: f.Name, Trees: []wireTree{}}
	if tree, err := f.load(); err != nil {
		wire.Fault = err.Error()
	} else {
		wire.Trees = encodeTrees(treesWithCallees(tree), newValueEncoder(nil, nil))
	}
	wire.Version = versionOf(json.Marshal(wire))
	return wire
}

func versionOf(data []byte, err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent
	case err != nil:
		return digest([]byte(err.Error()))
	}
	return digest(data)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

func isNative(name string) bool { return strings.EqualFold(filepath.Ext(name), ".json") }

// treeCallingInto returns the file's tree, if any tree that this calls was read from the file at path.
func (f *treeFile) treeCallingInto(path string) *blueprint.Tree {
	target, err1 := os.Stat(path)
	main, err2 := f.load()
	if err1 != nil || err2 != nil || f.imported {
		return nil
	}
	for _, tree := range main.Trees() {
		if info, err := fs.Stat(f.FS, tree.Source.File); err == nil && os.SameFile(info, target) {
			return main
		}
	}
	return nil
}
