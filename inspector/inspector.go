package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// Inspector is the [http.Handler] of the editor and debugger.
type Inspector struct {
	handler http.Handler
	server  *http.Server
	url     string
	hosts   []string

	// source feeds the debugger, and game takes edits. Without a game, there may be a catalogue.
	source    source
	game      *game
	catalogue *blueprint.Catalogue

	files   []*treeFile
	folders []*folder
	// saving keeps a save's test for changes and its write together.
	saving sync.Mutex
}

// Option is an option of [Serve], [New] and [Edit].
type Option func(*options)

type options struct {
	paths, hosts []string
	reading      treefile.Options
	arena        *arena
	pause        *pause
}

// Files names the files that the game's trees were loaded from. A file belongs to
// the tree of the same name, and saving that tree writes it. No other file is ever
// written, nor is one of these that is not in the native format.
//
// A folder stands for all the trees and constants in it, as for [bttask.Plugin.LoadFolder].
// They are edited together, and saving installs all that have changed.
func Files(paths ...string) Option {
	return func(o *options) { o.paths = append(o.paths, paths...) }
}

// Root names the folder within which tree files may call into each other.
func Root(folder string) Option { return func(o *options) { o.reading.Root = folder } }

// Main names the tree of a file that holds several. Of an imported file, [Edit] opens
// that tree and what it calls; of a native one it opens all, and shows that tree first.
func Main(tree string) Option { return func(o *options) { o.reading.Main = tree } }

// Registered names the project's own control nodes in an imported file.
// Those of the game or the catalogue need not be named.
func Registered(names ...string) Option {
	return func(o *options) { o.reading.Registered = append(o.reading.Registered, names...) }
}

// Hosts allows host names in the page's address. Without it, only "localhost",
// IP addresses and the name given to [Inspector.Listen] are answered.
func Hosts(names ...string) Option {
	return func(o *options) { o.hosts = append(o.hosts, names...) }
}

// Serve is [New] and [Inspector.Listen]: it turns the debugger on, and returns at once.
func Serve(ai *bttask.Plugin, address string, options ...Option) (*Inspector, error) {
	in, err := New(ai, options...)
	if err != nil {
		return nil, err
	}
	if err := in.Listen(address); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

// New returns an inspector for a game. Call it on the game's goroutine.
// While no page is open, it costs each update a few tens of nanoseconds.
func New(ai *bttask.Plugin, options ...Option) (*Inspector, error) {
	in, o := configure(options)
	o.reading.Main = "" // a file belongs to its main tree
	for _, path := range o.paths {
		if isFolder(path) {
			d, err := newFolder(path, o.reading.Root)
			if err != nil {
				return nil, err
			}
			d.index()
			in.folders = append(in.folders, d)
			continue
		}
		f, err := newTreeFile(path, o.reading.WithControlNodes(ai.Catalogue()))
		if err != nil {
			return nil, err
		}
		tree, err := f.load()
		if err != nil {
			return nil, err
		}
		if other := in.file(tree.Name); other != nil {
			return nil, fmt.Errorf("%s and %s both hold a tree named %q", other.path, path, tree.Name)
		}
		f.document, in.files = tree.Name, append(in.files, f)
	}
	in.game = newGame(ai, o)
	in.source = in.game
	in.handler = in.routes()
	return in, nil
}

// Edit returns an editor for one tree file, which need not exist yet, or for a folder of trees and constants.
// With a nil catalogue, any leaf and any component is taken on trust.
// It keeps drafts of unsaved work below [os.UserCacheDir].
func Edit(path string, catalogue *blueprint.Catalogue, options ...Option) (*Inspector, error) {
	in, o := configure(options)
	f, err := openToEdit(path, o.reading.WithControlNodes(catalogue))
	if err != nil {
		return nil, err
	}
	in.files, in.catalogue = []*treeFile{f}, catalogue
	in.handler = in.routes()
	return in, nil
}

func configure(given []Option) (*Inspector, options) {
	var o options
	for _, option := range given {
		option(&o)
	}
	return &Inspector{hosts: append(o.hosts, "localhost")}, o
}

// Listen serves the page in the background. An address with no host, such as
// ":7070", is on the loopback interface; port 0 is any free one.
func (in *Inspector) Listen(address string) error {
	if in.server != nil {
		return fmt.Errorf("the inspector is listening already, at %s", in.url)
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf(`the inspector needs an address such as "localhost:7070": %w`, err)
	}
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("the inspector cannot listen: %w", err)
	}
	in.hosts, in.url = append(in.hosts, host), "http://"+listener.Addr().String()+"/"
	in.server = &http.Server{Handler: in, ReadTimeout: time.Minute, WriteTimeout: time.Minute}
	go func() { _ = in.server.Serve(listener) }() // it ends when closed
	return nil
}

// URL returns the page's address, once the inspector listens.
func (in *Inspector) URL() string { return in.url }

// Paused reports whether the plugin's next update will be skipped, for a
// breakpoint or the pause button. Ask at the top of each frame, and skip your own
// systems too. But go on calling the plugin's update: the page is served there.
//
// Under arche-model there is no need to ask: the pause is the model's Paused.
func (in *Inspector) Paused() bool { return in.game != nil && in.game.isHeld() }

// Close stops listening, and leaves the game running as if there had been no
// inspector. Call it on the game's goroutine.
func (in *Inspector) Close() error {
	if in.game != nil {
		in.game.close()
	}
	if in.server == nil {
		return nil
	}
	return in.server.Close()
}
