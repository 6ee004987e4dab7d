package pagetest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// texts are the files of a folder, by their paths.
type texts map[string]string

var routine = texts{
	"day.json": `{
  "version": 1,
  "name": "day",
  "constants": ["tuning.json"],
  "root": {"sequence": [
    {"subtree": "nap", "ports": {"span": {"$expr": "2*Pause"}}},
    {"subtree": "nap", "file": "lib/nap.json", "ports": {"span": "{Pause}"}}
  ]}
}
`,
	"lib/nap.json": `{
  "version": 1,
  "name": "nap",
  "constants": ["../tuning.json", {
    "Least": {"$duration": "0.50s"}
  }],
  "variables": [
    {"name": "span", "type": "time.Duration"}
  ],
  "root": {"wait": {"$expr": "clamp(span, Least, Pause)"}}
}
`,
	"tuning.json": `{
  "$schema": "tree.schema.json",
  "version": 1,
  "note": "Not in the order of the alphabet.",
  "constants": {
    "Pause": "3s",
    "Home": {"Y": 1.50, "X": 18446744073709551615}
  }
}
`,
	"script.json": `{"leaves":{}}`,
	"spare.json":  `{"version":1,"name":"spare","root":{"idle":[]}}`,
}

func (files texts) replaced(oldAndNew ...string) texts {
	next := maps.Clone(files)
	for name, text := range next {
		next[name] = strings.NewReplacer(oldAndNew...).Replace(text)
	}
	return next
}

func newFolder(t *testing.T, files texts) string {
	folder := filepath.Join(t.TempDir(), "trees")
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "lib"), 0o755))
	for name, text := range files {
		write(t, filepath.Join(folder, name), text)
	}
	return folder
}

func editFolder(t *testing.T, browser tab, files texts) editor {
	return edit(t, browser, newFolder(t, files))
}

func textsIn(t *testing.T, folder string) texts {
	files := texts{}
	for _, pattern := range []string{"*.json", "*/*.json"} {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern))
		for _, path := range paths {
			files[filepath.ToSlash(path[len(folder)+1:])] = read(t, path)
		}
	}
	return files
}

func (e editor) onDisk() texts { return textsIn(e.t, e.path) }

func (e editor) savedFolder() texts {
	e.t.Helper()
	e.save(filepath.Join(e.path, "day.json"))
	return e.onDisk()
}

func listed(name string) string { return query(`[data-file="` + name + `"]`) }
func constant(n int) string     { return fmt.Sprintf(`$$('[name=constant]')[%d]`, n) }

func editAcrossAFolder(t *testing.T, browser tab) {
	p := editFolder(t, browser, routine)
	p.await(isSound)
	assert.Equal(t, `["day","spare","tuning","lib/nap"]`, p.eval(`$$('#files span').map((name) => name.textContent)`))
	p.click(card("nap"))
	p.press(kb.Enter)
	p.awaitText("#file", "trees/lib/nap.json")
	p.fill("variable", "time")
	p.fill("tree name", "doze")
	p.shot("folder")
	p.click(query("#fields .link"))
	p.fill("constant", "Rest")
	p.fill("value", "soon")
	p.await(listed("day.json") + `.matches('.error')`)
	p.shot("constants")
	p.fill("value", "4s")
	p.await(isSound)
	assert.Equal(t, routine.replaced("span", "time", `"nap"`, `"doze"`, "Pause", "Rest", "3s", "4s"), p.savedFolder())

	p.press(kb.Escape)
	p.press("zzzzz", ctrl)
	assert.Equal(t, routine, p.savedFolder())
}

func TestAFolderGrowsFromNothing(t *testing.T) {
	t.Parallel()
	p := editFolder(t, inChromium(t), nil)
	p.click(named("new constants"))
	p.press("tuning" + kb.Enter)
	p.click(named("add constant"))
	p.press("the pause" + kb.Tab + "2s")
	p.awaitText("#table .error", "cannot name a constant")
	p.fill("constant", "Pause")

	p.click(named("new tree"))
	p.press("Tuning" + kb.Enter)
	p.awaitText("#toast", "exists already")
	p.fill("new-file", "jobs/day"+kb.Enter)
	p.fill("use file", "../tuning.json"+kb.Enter)
	p.click(entry("wait"))
	p.click(named("duration:key"))
	p.awaitOffers("Pause")
	p.press("P" + kb.Tab)
	p.click(listed("tree.json"))
	p.click(entry("day"))
	p.await(isSound)
	p.save(filepath.Join(p.path, "tree.json"))
	assert.Equal(t, texts{
		"tree.json":     file(`{"subtree": "day", "file": "jobs/day.json"}`),
		"jobs/day.json": strings.Replace(file(`{"wait": "{Pause}"}`, "  \"constants\": [\"../tuning.json\"],\n"), "tree", "day", 1),
		"tuning.json":   "{\n  \"version\": 1,\n  \"constants\": {\n    \"Pause\": \"2s\"\n  }\n}\n",
	}, p.onDisk())
}

func TestAFileOfSubtreesOffersThemToItsFolder(t *testing.T) {
	t.Parallel()
	p := editFolder(t, inChromium(t), texts{
		"day.json":     file("null"),
		"lib/all.json": `{"version": 1, "name": "all", "root": null, "subtrees": [{"name": "nap", "root": {"wait": "1s"}}]}`,
	})
	p.click(entry("nap"))
	p.await(isSound)
	assert.Equal(t, file(`{"subtree": "nap", "file": "lib/all.json"}`), p.savedFolder()["day.json"])
	p.click(listed("lib/all.json"))
	p.await(card("Wait 1s"))
}

func TestWorkInAFolderIsNeverLost(t *testing.T) {
	t.Parallel()
	p := editFolder(t, inChromium(t), routine)
	p.click(listed("tuning.json"))
	p.fill("constant", "Rest")
	p.awaitServerDrafts(1)
	require.NoError(t, p.navigate("about:blank"))
	p.server.stop()
	p.server.start("-root", p.path) // which gives every file another path
	p.open(p.server.url)
	p.click(choice("Restore it"))
	// A hidden page does not see the command go, or come back with the first paths.
	p.eval(`Object.defineProperty(document, 'hidden', {value: true, configurable: true}), 0`)
	p.settle()
	p.server.restart()
	p.eval(`delete document.hidden`)

	// One file's conflict holds back the rest of the renaming.
	theirs := maps.Clone(routine)
	theirs["day.json"] = strings.Replace(routine["day.json"], "2*", "9*", 1)
	write(t, filepath.Join(p.path, "day.json"), theirs["day.json"])
	p.awaitText("#banner", "day.json was changed on disk, and you have changed it here")
	p.press("s", ctrl)
	p.awaitText("#toast", "Not saved")
	assert.Equal(t, theirs, p.onDisk())
	p.click(choice("Take the disk’s"))
	p.awaitText("#stage", "9*Pause")
	p.press("z", ctrl)
	renamed := routine.replaced("Pause", "Rest")
	assert.Equal(t, renamed, p.savedFolder())

	require.NoError(t, os.Rename(filepath.Join(p.path, "spare.json"), filepath.Join(p.path, "moved.json")))
	p.awaitText("#banner", "spare.json was deleted or moved")
	p.await(listed("moved.json") + " && !" + listed("spare.json") + " && !" + isUnsaved + " && " + isSound)
	p.press("z", ctrl)
	p.await(listed("spare.json") + " && " + isUnsaved)
	p.press("y", ctrl)

	write(t, filepath.Join(p.path, "tuning.json"), "<<<<<<< HEAD\n")
	p.awaitText("#banner", "tuning.json was changed on disk, and cannot be read")
	p.click(choice("Save mine"))
	p.await("!" + isUnsaved + " && " + noBanner)
	assert.Equal(t, renamed["tuning.json"], p.onDisk()["tuning.json"])
	assert.NotContains(t, p.onDisk(), "spare.json")
}

func TestNamesThatClashAcrossFilesStayApart(t *testing.T) {
	t.Parallel()
	files := routine.replaced(`"{Pause}"`, `"{Home.Y}"`, `{"subtree": "nap", "ports"`, `{"subtree": "spare"},`+"\n    "+`{"subtree": "nap", "ports"`)
	settled := files.replaced(`"nap"`, `"spare2"`, "Home", "Home2", "Pause", "Home")
	browser := inChromium(t)
	clash := func() editor {
		p := editFolder(t, browser, files)
		p.click(listed("lib/nap.json"))
		p.fill("tree name", "spare")
		p.awaitText("#own-problems", `another tree is named "spare" too`)
		p.click(listed("tuning.json"))
		p.fill("constant", "Home")
		p.awaitText("#table .error", `another constant is named "Home" too`)
		p.click(listed("day.json"))
		return p
	}
	p := clash()
	_, text := p.download(command("download"))
	assert.Equal(t, settled["day.json"], text)
	assert.Equal(t, settled, p.savedFolder())
	p.awaitText("#banner", "is now spare2")

	p = clash()
	p.open(p.server.url)
	p.click(choice("Restore it"))
	assert.Equal(t, settled, p.savedFolder())
}

func copyOfTheColony(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "trees")
	require.NoError(t, os.CopyFS(folder, os.DirFS("../../examples/colony/trees")))
	return folder
}

func TestATableOfConstantsIsEditedByTheCell(t *testing.T) {
	t.Parallel()
	p := edit(t, inChromium(t), copyOfTheColony(t))
	files, path := p.onDisk(), filepath.Join(p.path, "plan.json")
	p.await(isSound)
	p.click(listed("plan.json"))
	p.fill("Plan.8.Job", kb.Backspace+"field")
	p.fill("Plan.8.At.Y", "-7.50")
	p.fill("Plan.8.Tool", "true")
	p.fill("Plan.9.Tool", kb.Backspace)
	p.click(`$$('[title="Duplicate the row"]')[0]`)
	p.fill("Plan.1.At.X", "12")
	p.click(`$$('[title="Delete the row"]')[2]`)
	p.shot("plan")
	p.save(path)
	assert.Equal(t, files.replaced(
		`"oven", "Serves": "work", "At": {"X": 0, "Y": -7}`, `"field", "Serves": "work", "At": {"X": 0, "Y": -7.50}, "Tool": true`,
		`"Y": 1}, "Tool": true`, `"Y": 1}`, `{"X": 3, "Y": -3}`, `{"X": 12, "Y": -3}`,
	), p.onDisk())

	p.click(named("cells"))
	p.fill("value", `[{"Job": "bed"`)
	p.await(query("#table .unparsed"))
	p.shot("plan-text")
	p.press("}]")
	p.await("!" + query("#table .unparsed"))
	p.click(named("cells"))
	p.await(named("Plan.0.Job") + `.value === 'bed'`)
}

func TestTheColonyIsTunedAsItRuns(t *testing.T) {
	t.Parallel()
	folder := copyOfTheColony(t)
	files, path := textsIn(t, folder), filepath.Join(folder, "tuning.json")
	p := visitGame(t, start(t, "colony", "-serve", ":0", "-watch", folder).url+"#colonist")
	p.await(isSound + ` && inside('Parallel') > 0`)
	p.shot("colony")
	p.click(listed("tuning.json"))
	p.fill("Damage.Raider", "21")
	p.shot("tuning")

	// Another tree of the game brings its own figures, and the edit stays.
	p.click(listed("squad.json"))
	p.await(`location.hash === '#squad' && ` + isUnsaved)
	p.save(path)
	assert.Equal(t, files.replaced(`"Raider": 22`, `"Raider": 21`), textsIn(t, folder))
	p.awaitText("#toast", "Saved tuning.json and reloaded the agents")
	p.await(`inside('Forever') > 0`)
	p.click(listed("colonist.json"))
	p.await(`inside('Parallel') > 0`)
	p.press("z", ctrl)
	p.save(path)
	assert.Equal(t, files, textsIn(t, folder))
}
