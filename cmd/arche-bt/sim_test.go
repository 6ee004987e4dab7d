package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTimeline(t *testing.T) {
	inScratch(t)
	assert.Equal(t, result{0, `frame
    0  started Patrol
    2  stopped Patrol; started Chase
    5  stopped Chase; did Report
    5  the tree ended in success
`, ""}, call("sim", "-script", "script.json", "guard.json"))

	assert.Equal(t, result{0, "frame\n    0  started Patrol\n    1  the tree is still running Patrol\n", ""},
		call("sim", "-script", "script.json", "-frames", "2", "guard.json"))

	assert.Equal(t, result{0, "frame\n    0  the tree ended in failure\n", ""}, call("sim", writeFile(t, "t.json", native(`{"fail": []}`))))
}

func TestUnscriptedLeavesSucceed(t *testing.T) {
	assert.Equal(t, result{0, `{"frame":0,"did":[],"running":["Chase@0"],"status":"running"}
{"frame":1,"did":["Report"],"running":[],"status":"success"}
`, ""}, call("sim", "-json", "testdata/guard.json"))
}

func TestScriptFaults(t *testing.T) {
	inScratch(t)
	got := call("sim", "-script", writeFile(t, "s.json", `{"tasks": {"Chace": ["S1"]}}`), "guard.json")
	assert.Zero(t, got.status)
	assert.Regexp(t, `^s.json: warning: .*"Chace".*did you mean "Chase"\?\n$`, got.stderr)

	got = call("sim", "-script", writeFile(t, "s.json", `{"task": {}}`), "guard.json")
	assert.Equal(t, 1, got.status)
	assert.Regexp(t, `^s.json:1: .*"task"`, got.stderr)
}

func TestConformance(t *testing.T) {
	files, err := filepath.Glob("../../bttest/testdata/conformance/*.jsonl")
	require.NoError(t, err)
	dir, cases := t.TempDir(), 0
	spareLeaf := regexp.MustCompile(`.*: warning: the tree has no leaf .*\n`) // that of a subtree which nothing calls
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(data)) {
			var c struct {
				Name, XML string
				Script    json.RawMessage
				Trace     []json.RawMessage
			}
			require.NoError(t, json.Unmarshal([]byte(line), &c))
			var want result
			for _, entry := range c.Trace {
				want.stdout += string(entry) + "\n"
			}
			script, xml := writeFile(t, dir+"/script.json", string(c.Script)), writeFile(t, dir+"/tree.xml", c.XML)
			converted := writeFile(t, dir+"/tree.json", call("convert", xml).stdout)
			for _, path := range []string{xml, converted} {
				got := call("sim", "-json", "-script", script, path)
				got.stderr = spareLeaf.ReplaceAllString(got.stderr, "")
				assert.Equal(t, want, got, "%s in %s", c.Name, filepath.Base(path))
			}
			cases++
		}
	}
	assert.Equal(t, 358, cases)
}

// Each of other people's trees is drawn and runs with no flag but -root, and runs the same after conversion.
func TestRealTrees(t *testing.T) {
	root := os.Getenv("ARCHE_BT_TREES")
	if root == "" {
		t.Skip("ARCHE_BT_TREES does not name a folder of trees")
	}
	trees := 0
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		if !slices.Contains([]string{".xml", ".json", ".b3"}, filepath.Ext(name)) ||
			strings.Contains(call("show", "-root", root, path).stderr, "the file has no <BehaviorTree>") { // only models of nodes
			return err
		}
		trees++
		for _, line := range []string{"check", "show", "show -format mermaid", "show -format dot", "sim"} {
			got := call(append(strings.Fields(line), "-root", root, path)...)
			assert.Zero(t, got.status, "%s %s: %s", line, name, got.stderr)
		}
		converted := writeFile(t, t.TempDir()+"/tree.json", call("convert", "-root", root, path).stdout)
		assert.Equal(t, call("sim", "-json", "-root", root, path).stdout, call("sim", "-json", converted).stdout, name)
		return nil
	}))
	assert.Positive(t, trees)
}
