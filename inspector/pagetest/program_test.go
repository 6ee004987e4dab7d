package pagetest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
)

// scratch holds what the tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "pagetest"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
	if shared.stop != nil {
		shared.stop()
	}
}

var buildPrograms = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", scratch+"/", "../../cmd/arche-bt",
		"../../examples/sailor", "../../examples/guard", "../../examples/fighter", "../../examples/beans", "../../examples/colony").CombinedOutput()
})

// process is a program of this module that serves the page.
type process struct {
	t    *testing.T
	name string
	args []string
	// home holds its cache folder.
	home   string
	cmd    *exec.Cmd
	url    string
	output *bufio.Scanner
}

// start runs a program until it is stopped or the test ends, and waits for it to print its address.
func start(t *testing.T, name string, args ...string) *process {
	findChromium(t)
	output, err := buildPrograms()
	require.NoError(t, err, string(output))
	p := &process{t: t, name: name, args: args, home: t.TempDir()}
	p.start()
	t.Cleanup(p.stop)
	return p
}

// start runs the same command line again, with any further arguments.
func (p *process) start(more ...string) {
	p.cmd = exec.Command(filepath.Join(scratch, p.name), slices.Concat(p.args, more)...)
	p.cmd.Env = append(os.Environ(), "HOME="+p.home, "XDG_CACHE_HOME="+p.home, "LocalAppData="+p.home)
	p.cmd.Stderr = p.t.Output()
	stdout, err := p.cmd.StdoutPipe()
	require.NoError(p.t, err)
	require.NoError(p.t, p.cmd.Start())
	p.output = bufio.NewScanner(stdout)
	p.url = p.nextURL()
}

func (p *process) nextURL() (url string) {
	for url == "" && p.output.Scan() {
		url = regexp.MustCompile(`http://\S+/`).FindString(p.output.Text())
	}
	require.NotEmpty(p.t, url, "the program printed no address")
	return url
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func (p *process) restart() {
	p.stop()
	p.start()
}

func addressOf(url string) string { return strings.Trim(url, "htp:/") }

// editor is "arche-bt edit" and its page.
type editor struct {
	*page
	server *process
	path   string
}

func edit(t *testing.T, browser tab, path string, flags ...string) editor {
	server := start(t, "arche-bt", append([]string{"edit", path}, flags...)...)
	return editor{visit(t, browser, server.url), server, path}
}

// editText opens a file with this text in Chromium.
func editText(t *testing.T, text string, flags ...string) editor {
	return edit(t, inChromium(t), newFile(t, text), flags...)
}

func newFile(t *testing.T, text string) string {
	return write(t, filepath.Join(t.TempDir(), "tree.json"), text)
}

func withCatalogue(t *testing.T, catalogue blueprint.Catalogue) string {
	data, err := json.Marshal(&catalogue)
	require.NoError(t, err)
	return "-catalogue=" + write(t, filepath.Join(t.TempDir(), "catalogue.json"), string(data))
}

// save saves with the keyboard, and returns the file.
func (p *page) save(path string) string {
	p.t.Helper()
	p.await(isUnsaved)
	p.press("s", ctrl)
	p.await("!" + isUnsaved)
	return read(p.t, path)
}

func (e editor) saved() string {
	e.t.Helper()
	return e.save(e.path)
}

// outline saves, and returns the tree as indented text.
func (e editor) outline() string {
	e.t.Helper()
	tree, err := blueprint.Unmarshal([]byte(e.saved()), nil, "tree.json")
	require.NoError(e.t, err)
	return "\n" + tree.String()
}

// file returns a tidy file with these fields after its name.
func file(root string, before ...string) string {
	return fmt.Sprintf("{\n  \"version\": 1,\n  \"name\": \"tree\",\n%s  \"root\": %s\n}\n", strings.Join(before, ""), root)
}

func variables(each ...string) string {
	return "  \"variables\": [\n    " + strings.Join(each, ",\n    ") + "\n  ],\n"
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	// The page must never see half a file.
	require.NoError(t, os.WriteFile(path+".new", []byte(text), 0o644))
	require.NoError(t, os.Rename(path+".new", path))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
