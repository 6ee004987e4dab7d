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
	const warning = `own.xml:1: warning: t/RoundRobin: control node "RoundRobin" is not standard, and is taken for one of the project's own` + "\n"
	for _, name := range []string{"check", "show", "convert"} {
		got := call(name, "own.xml")
		assert.Equal(t, result{0, got.stdout, warning}, got, name)
	}
	writeFile(t, "typo.xml", `<root><BehaviorTree ID="t"><Falback><Chase/></Falback></BehaviorTree></root>`)
	assert.Contains(t, call("show", "typo.xml").stderr, `did you mean "Fallback"?`)
	assert.Equal(t, 1, call("check", "-catalogue", "catalogue.json", "typo.xml").status)
	assert.Regexp(t, `^own.xml:1: warning: a sequence stands in for control node "RoundRobin".*\n$`, call("sim", "own.xml").stderr)
	assert.Equal(t, result{0, "frame\n    0  started Chase\n    1  stopped Chase\n    1  the tree ended in success\n", ""},
		call("sim", "-script", writeFile(t, "s.json", `{"controls": {"RoundRobin": "selector"}}`), "own.xml"))
	assert.Equal(t, result{}, call("check", "-catalogue", "catalogue.json", "own.xml"))
	assert.Contains(t, call("convert", "-registered", "Other, RoundRobin", "own.xml").stdout, `"RoundRobin", "do": [`)
}

func TestXMLFilesLoadTogether(t *testing.T) {
	inScratch(t)
	require.NoError(t, os.MkdirAll("robot/more", 0o755))
	xml := func(id, body string) string {
		return `<root BTCPP_format="4"><BehaviorTree ID="` + id + `">` + body + `</BehaviorTree></root>`
	}
	main := writeFile(t, "robot/tour.xml", xml("Tour", `<SubTree ID="Errand"/>`))
	errand := writeFile(t, "robot/more/errand.xml", xml("Errand", `<Patrol/>`))
	writeFile(t, "robot/package.xml", `<package format="3"/>`)
	assert.Contains(t, call("check", main).stderr, `there is no tree "Errand"`)
	for _, args := range [][]string{{main, errand}, {errand, main}, {"robot"}, {"-root", "robot", main}} {
		assert.Equal(t, result{0, "tree Tour\n  subtree Errand\ntree Errand\n  leaf Patrol\n", ""}, call(append([]string{"show"}, args...)...), args)
		assert.Equal(t, result{}, call(append([]string{"check", "-catalogue", "catalogue.json"}, args...)...), args)
		assert.Contains(t, call(append([]string{"sim"}, args...)...).stdout, "started Patrol", args)
		assert.Contains(t, call(append([]string{"convert"}, args...)...).stdout, `"Patrol"`, args)
	}
}

func TestShow(t *testing.T) {
	inScratch(t)
	writeFile(t, "-two.json", native(`{"idle": []}, "subtrees": [{"name": "spare", "root": {"wait": "1s"}}]`))
	assert.Equal(t, result{0, "tree t\n  idle\n", ""}, call("show", "--", "-two.json"))
	assert.Equal(t, result{0, "tree spare\n  wait duration=1s\n", ""}, call("show", "-tree", "spare", "./-two.json"))
	assert.Equal(t, result{1, "", `-two.json: there is no tree "spar"; did you mean "spare"?` + "\n"}, call("show", "-tree", "spar", "./-two.json"))
	assert.Equal(t, result{0, "tree t\n  const Mode = dig\n  expr (Mode == \"dig\")\n", ""},
		call("show", writeFile(t, "c.json", native(`{"expr": "Mode == \"dig\""}, "constants": {"Mode": "dig"}`))))
	assert.Contains(t, call("show", "-format", "mermaid", "guard.json").stdout, `n3{{"Sees<br>range=12"}}`)
	assert.Contains(t, call("show", "-format", "dot", "guard.json").stdout, `n3 [label="Sees\nrange=12"`)
}

func TestConvertLeavesATidyFileAsItIs(t *testing.T) {
	tidy, err := os.ReadFile("testdata/guard.json")
	require.NoError(t, err)
	assert.Equal(t, result{0, strings.ReplaceAll(string(tidy), "\r", ""), ""}, call("convert", "testdata/guard.json"))
}

func TestFolders(t *testing.T) {
	inScratch(t)
	require.NoError(t, os.MkdirAll("trees/jobs", 0o755))
	named := func(name, rest string) string { return `{"version": 1, "name": "` + name + `", ` + rest + `}` }
	writeFile(t, "trees/tuning.json", `{"version": 1, "constants": {"Job": "dig"}}`)
	writeFile(t, "trees/main.json", named("main", `"constants": "tuning.json", "root": {"sequence": [{"subtree": "eat"}, {"run": "{Job}"}]}`))
	writeFile(t, "trees/jobs/eat.json", named("eat", `"root": {"task": "Chase"}`))
	writeFile(t, "trees/jobs/dig.json", named("dig", `"root": {"task": "Patrol"}`))

	assert.Equal(t, result{}, call("check", "trees"))
	assert.Equal(t, result{}, call("check", "trees/tuning.json"))
	assert.Equal(t, result{}, call("check", "-catalogue", "catalogue.json", "trees"))
	assert.Contains(t, call("check", "trees/main.json").stderr, `warning: main/sequence/eat[0]: there is no tree "eat" here`)
	assert.Equal(t, result{}, call("check", "-root", "trees", "trees/main.json"))
	assert.Equal(t, call("sim", "-tree", "main", "trees"), call("sim", "-root", "trees", "trees/main.json"))
	assert.Equal(t, 1, call("check", "-catalogue", "catalogue.json", "trees/main.json").status)
	assert.Equal(t, 1, strings.Count(call("show", "trees").stdout, "tree eat\n  task Chase"))
	assert.Contains(t, call("show", "trees").stdout, "tree main\n  constants trees/tuning.json\n")
	assert.Equal(t, 3, strings.Count(call("show", "-format", "dot", "trees").stdout, "subgraph"))
	assert.Equal(t, result{0, "tree eat\n  task Chase\n", ""}, call("show", "-tree", "eat", "trees"))
	assert.Equal(t, result{0, "frame\n    0  started Chase\n    1  stopped Chase; started Patrol\n    2  stopped Patrol\n    2  the tree ended in success\n", ""},
		call("sim", "-tree", "main", "trees"))
	assert.Contains(t, call("sim", "trees").stderr, "the folder has 3 trees; choose one with -tree")
	assert.Contains(t, call("sim", "-tree", "mian", "trees").stderr, `did you mean "main"?`)
	assert.Contains(t, call("convert", "-root", "trees", "trees/main.json").stdout, `{"subtree": "eat"}`)
	assert.Equal(t, 2, call("convert", "trees").status)

	eat := filepath.FromSlash("trees/jobs/eat.json")
	writeFile(t, eat, named("eat", `"root": {"expr": "1 +"}`))
	assert.Equal(t, result{1, "", eat + `:1: eat/expr: expression "1 +": column 4: expected a value, but found the end` + "\narche-bt check: 1 of 1 failed\n"}, call("check", "trees"))
	writeFile(t, eat, named("eat", `"root": {"subtree": "main"}`))
	assert.Contains(t, call("check", "trees").stderr, "cycle")
	writeFile(t, eat, named("dig", `"root": {"idle": []}`))
	assert.Contains(t, call("check", "trees").stderr, `a second tree is named "dig"`)
}
