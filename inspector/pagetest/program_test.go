package pagetest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/inspector"
)

// build compiles a program of this module.
func build(t *testing.T, folder string) string {
	chromium(t)
	program := filepath.Join(t.TempDir(), "program.exe")
	output, err := exec.Command("go", "build", "-o", program, "../../"+folder).CombinedOutput()
	require.NoError(t, err, string(output))
	return program
}

// start runs a program until stop is called or the test ends, and returns the address that it prints.
func start(t *testing.T, program string, args ...string) (url string, stop func()) {
	cmd := exec.Command(program, args...)
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	for lines := bufio.NewScanner(stdout); url == "" && lines.Scan(); {
		url = regexp.MustCompile(`http://\S+/`).FindString(lines.Text())
	}
	require.NotEmpty(t, url, "the program printed no address")
	return url, stop
}

// editFile opens a file with this text in the editor.
func editFile(t *testing.T, text string, catalogue *blueprint.Catalogue) (_ *page, path string) {
	path = filepath.Join(t.TempDir(), "tree.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	editor, err := inspector.Edit(path, catalogue)
	require.NoError(t, err)
	require.NoError(t, editor.Listen(":0"))
	t.Cleanup(func() { _ = editor.Close() })
	return visit(t, editor.URL()), path
}

// save saves with the keyboard, and returns the file.
func (p *page) save(path string) string {
	p.t.Helper()
	p.await(`$('#file .dirty')`)
	p.press("s", ctrl)
	p.await(`!$('#file .dirty')`)
	data, err := os.ReadFile(path)
	require.NoError(p.t, err)
	return string(data)
}

// outline saves, and returns the tree as indented text.
func (p *page) outline(path string) string {
	p.t.Helper()
	tree, err := blueprint.Unmarshal([]byte(p.save(path)), nil, "tree.json")
	require.NoError(p.t, err)
	return "\n" + tree.String()
}
