package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type result struct {
	status         int
	stdout, stderr string
}

func call(args ...string) result {
	var stdout, stderr strings.Builder
	status := run(args, &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.FromSlash(path), []byte(text), 0o644))
	return path
}

// inScratch moves to a copy of testdata.
func inScratch(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	t.Chdir(dir)
}

func native(root string) string { return `{"version": 1, "name": "t", "root": ` + root + `}` }

func TestWrongCalls(t *testing.T) {
	for line, want := range map[string]string{
		"":                          "Usage:",
		"chek a.json":               `arche-bt: there is no command "chek"; did you mean "check"?`,
		"check":                     "arche-bt check: name a tree file",
		"check -catalog c a.json":   `arche-bt check: flag provided but not defined: -catalog; did you mean "-catalogue"?`,
		"convert a.json b.json":     "arche-bt convert: name one tree file, not 2",
		"show -format png a.json":   `arche-bt show: -format is "png", but must be text, mermaid or dot`,
		"show a.json -format":       "arche-bt show: flag needs an argument: -format",
		"sim -frames 0 a.json":      `arche-bt sim: invalid value "0" for flag -frames: it must be a whole number, 1 or more`,
		"sim -frames plenty a.json": `arche-bt sim: invalid value "plenty" for flag -frames: it must be a whole number, 1 or more`,
	} {
		got := call(strings.Fields(line)...)
		got.stderr, _, _ = strings.Cut(got.stderr, "\n")
		assert.Equal(t, result{2, "", want}, got)
	}
}

func TestHelp(t *testing.T) {
	for _, c := range commands {
		assert.Contains(t, call("--help").stdout, "arche-bt "+c.name)
		got := call(c.name, "-h")
		assert.Zero(t, got.status)
		assert.Contains(t, got.stdout, c.summary)
		assert.Equal(t, got, call("help", c.name))
	}
}

func TestBadTreesFailEveryCommand(t *testing.T) {
	inScratch(t)
	writeFile(t, "empty.json", native(`{"sequence": []}`))
	for _, name := range []string{"check", "show", "convert", "sim"} {
		for path, want := range map[string]string{
			"missing.json": "missing.json: there is no such file",
			"empty.json":   "empty.json:1: t/sequence: sequence is empty: it needs a child",
		} {
			got := call(name, path)
			got.stderr, _, _ = strings.Cut(got.stderr, "\n")
			assert.Equal(t, result{1, "", want}, got, name)
		}
	}
}

func TestCheck(t *testing.T) {
	inScratch(t)
	assert.Equal(t, result{}, call("check", "-catalogue", "catalogue.json", "guard.json"))

	writeFile(t, "warned.json", native(`{"sequence": [{"idle": []}, {"task": "Chase"}]}`))
	const warning = "warned.json:1: warning: t/sequence/Chase[1]: unreachable: idle[0] never ends\n"
	assert.Equal(t, result{0, "", warning}, call("check", "warned.json"))

	writeFile(t, "typo.json", native(`{"task": "Chace"}`))
	assert.Equal(t, result{}, call("check", "typo.json"))
	assert.Equal(t,
		result{1, "", `typo.json:1: t/Chace: no leaf "Chace" is registered; did you mean "Chase"?` + "\n" + warning + "arche-bt check: 1 of 2 failed\n"},
		call("check", "typo.json", "warned.json", "--catalogue=catalogue.json"))

	writeFile(t, "c.json", "{\"version\": 1,\n\"leafs\": []}")
	assert.Equal(t, result{1, "", `c.json:2: unknown field "leafs"; did you mean "leaves"?` + "\n"}, call("check", "-catalogue", "c.json", "guard.json"))
}

func TestOwnControlNodes(t *testing.T) {
	inScratch(t)
	writeFile(t, "own.xml", `<root><BehaviorTree ID="t"><RoundRobin><Chase/><Patrol/></RoundRobin></BehaviorTree></root>`)
	assert.Equal(t, 1, call("check", "own.xml").status)
	assert.Equal(t, result{}, call("check", "-catalogue", "catalogue.json", "own.xml"))
	assert.Contains(t, call("convert", "-registered", "Other, RoundRobin", "own.xml").stdout, `"RoundRobin", "do": [`)
}

func TestShow(t *testing.T) {
	inScratch(t)
	writeFile(t, "-two.json", native(`{"idle": []}, "subtrees": [{"name": "spare", "root": {"wait": "1s"}}]`))
	assert.Equal(t, result{0, "tree t\n  idle\n", ""}, call("show", "--", "-two.json"))
	assert.Equal(t, result{0, "tree spare\n  wait duration=1s\n", ""}, call("show", "-tree", "spare", "./-two.json"))
	assert.Equal(t, result{1, "", `-two.json: there is no tree "spar"; did you mean "spare"?` + "\n"}, call("show", "-tree", "spar", "./-two.json"))
	assert.Contains(t, call("show", "-format", "mermaid", "guard.json").stdout, `n3{{"Sees<br>range=12"}}`)
	assert.Contains(t, call("show", "-format", "dot", "guard.json").stdout, `n3 [label="Sees\nrange=12"`)
}

func TestConvertLeavesATidyFileAsItIs(t *testing.T) {
	tidy, err := os.ReadFile("testdata/guard.json")
	require.NoError(t, err)
	assert.Equal(t, result{0, strings.ReplaceAll(string(tidy), "\r", ""), ""}, call("convert", "testdata/guard.json"))
}
