package pagetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Work is never lost: not to a restart, a fault in the tree, or a change on disk.

func wait(duration string) string { return file(`{"wait": "` + duration + `"}`) }

func (p *page) setWait(from, to string) {
	p.t.Helper()
	p.click(card("Wait " + from))
	p.fill("duration", to)
	p.press(kb.Escape)
}

// awaitServerDrafts waits until the command holds so many.
func (e editor) awaitServerDrafts(count int) {
	e.t.Helper()
	require.Eventually(e.t, func() bool {
		found := 0
		_ = filepath.WalkDir(e.server.home, func(path string, _ os.DirEntry, _ error) error {
			if filepath.Ext(path) == ".json" {
				found++
			}
			return nil
		})
		return found == count
	}, patience, 10*time.Millisecond)
}

func keepWorkThroughRestarts(t *testing.T, browser tab) {
	p := edit(t, browser, write(t, filepath.Join(t.TempDir(), "a.json"), wait("1s")))
	p.server.stop()
	p.setWait("1s", "2s")
	p.press("s", ctrl)
	p.awaitText("#banner", "Not saved: the server does not answer")
	name, text := p.download(choice("Download mine"))
	assert.Equal(t, []string{"a.json", wait("2s")}, []string{name, text})

	p.server.start()
	assert.Equal(t, wait("2s"), p.saved(), "the open page finds the same command again")

	p.server.stop()
	p.setWait("2s", "3s")
	require.NoError(t, p.navigate("about:blank"))
	p.server.start()
	p.open(p.server.url)
	p.click(choice("Restore it"))
	assert.Equal(t, wait("3s"), p.saved())
	p.awaitServerDrafts(0)
	assert.Equal(t, "0", p.eval(`localStorage.length`))
}

func TestADraftOutlastsTheBrowser(t *testing.T) {
	t.Parallel()
	profile := filepath.Join(scratch, "restarted")
	ctx, quit, err := startChromium(findChromium(t), profile)
	defer quit()
	require.NoError(t, err)
	p := edit(t, chromiumTab{ctx}, newFile(t, wait("1s")))
	p.server.stop()
	p.setWait("1s", "2s")
	p.await(`Object.values(localStorage).join().includes('2s')`)
	quit()

	p.server.start()
	ctx, quit, err = startChromium(findChromium(t), profile)
	defer quit()
	require.NoError(t, err)
	p.page = visit(t, chromiumTab{ctx}, p.server.url)
	p.click(choice("Restore it"))
	assert.Equal(t, wait("2s"), p.saved())
}

func TestDraftsReachAnotherPortAndAnotherBrowser(t *testing.T) {
	t.Parallel()
	p := editText(t, wait("1s"))
	p.setWait("1s", "2s")
	p.awaitServerDrafts(1)
	p.open(p.server.url)
	p.await(choice("Restore it"))
	p.setWait("1s", "3s") // does not replace the draft that is on offer
	p.awaitServerDrafts(2)

	p.server.stop()
	write(t, p.path, wait("9s"))
	p.server.start("-serve", ":0")
	p.page = visit(t, inChromium(t), p.server.url)
	p.awaitText("#banner", "The tree has changed since")
	p.click(choice("Discard it"))
	p.click(choice("Restore it"))
	assert.Equal(t, wait("2s"), p.saved())
	p.awaitServerDrafts(0)
}

func TestAPageNeverSavesIntoAnotherFile(t *testing.T) {
	t.Parallel()
	p := editText(t, wait("1s"))
	p.setWait("1s", "2s")
	p.server.stop()
	other := newFile(t, wait("1s"))
	start(t, "arche-bt", "edit", other, "-serve", addressOf(p.server.url))
	p.press("s", ctrl)
	p.awaitText("#banner", "Not saved: the editor at this address now has another file")
	assert.Equal(t, wait("1s"), read(t, other))
}

func TestARenamedTreeSavesAfterARestart(t *testing.T) {
	t.Parallel()
	p := editText(t, wait("1s"))
	p.fill("tree name", "other")
	p.saved()
	p.server.restart()
	p.setWait("1s", "2s")
	assert.Equal(t, strings.Replace(wait("2s"), "tree", "other", 1), p.saved())
}

func TestUnfinishedWorkIsMarkedAndKept(t *testing.T) {
	t.Parallel()
	p := edit(t, inChromium(t), filepath.Join(t.TempDir(), "tree.json"))
	reopen := func(fault string) {
		t.Helper()
		p.awaitText("#problems", fault)
		_, downloaded := p.download(command("download"))
		assert.Equal(t, downloaded, p.saved())
		p.server.restart()
		p.open(p.server.url)
	}
	p.awaitText("#problems", `tree "tree" is empty`)
	p.press("s", ctrl)
	p.awaitText("#toast", "Saved")
	assert.Equal(t, file("null"), read(t, p.path))

	write(t, p.path, file(`{"sequence": [{"subtree": "a"}, {"subtree": "b"}]},
		"subtrees": [{"name": "a", "root": {"idle": []}}, {"name": "b", "root": {"subtree": "a"}}]`))
	p.click(card("a"))
	p.press(kb.Enter)
	p.click(card("Idle"))
	p.press(kb.Delete)
	reopen(`tree "a" is empty`)
	p.await(hasError(card("a")) + "&&" + hasError(card("b")))

	p.click(card("a"))
	p.press(kb.Enter)
	p.click(entry("b"))
	reopen("cycle: a -> b -> a")
	p.awaitText("#problems", "cycle")

	p.click(card("b"))
	p.press(kb.Enter)
	p.fill("tree name", "a")
	p.awaitText("#own-problems", `another tree is named "a" too`)
	reopen("another tree")
	p.await(card("a") + "&&" + card("a2"))
}

func chooseBetweenMineAndTheDisks(t *testing.T, browser tab) {
	p := edit(t, browser, newFile(t, wait("1s")))
	p.setWait("1s", "2s")
	p.saved()

	write(t, p.path, wait("7s"))
	p.await(card("Wait 7s"))
	p.click(choice("Go back to mine"))
	p.await(card("Wait 2s"))
	p.press("zz", ctrl)
	p.await(card("Wait 2s"))
	p.press("z", ctrl)
	p.await(card("Wait 1s"))

	write(t, p.path, wait("8s"))
	p.press("s", ctrl)
	p.click(choice("Take the disk’s"))
	p.await(card("Wait 8s") + "&& !" + isUnsaved)
	assert.Equal(t, wait("8s"), read(t, p.path))
	p.press("z", ctrl)

	write(t, p.path, wait("9s"))
	p.click(choice("Save mine"))
	p.await("!" + isUnsaved)
	assert.Equal(t, wait("1s"), read(t, p.path))
}

func TestAFileThatIsDeletedOrBroken(t *testing.T) {
	t.Parallel()
	p := editText(t, wait("1s"))
	p.setWait("1s", "2s")
	p.saved()
	require.NoError(t, os.Remove(p.path))
	p.awaitText("#banner", "tree.json was deleted or moved")
	p.await(card("Wait 2s"))
	p.press("z", ctrl)
	assert.Equal(t, wait("1s"), p.saved())

	write(t, p.path, "<<<<<<< HEAD\n"+wait("3s")+"=======\n"+wait("4s")+">>>>>>> theirs\n")
	p.awaitText("#banner", "tree.json:1: a merge conflict starts here")
	write(t, p.path, wait("1s"))
	p.await(`$('#banner').textContent === '' && !` + isUnsaved)

	require.NoError(t, os.RemoveAll(filepath.Dir(p.path)))
	p.click(choice("Save mine"))
	p.awaitText("#banner", "Not saved: cannot write "+p.path+": its folder does not exist")
}

func TestThePageFollowsTheFilesThatItCalls(t *testing.T) {
	t.Parallel()
	path := newFile(t, file(`{"subtree": "nap", "file": "nap.json", "ports": {"time": "3s"}}`))
	nap := func(variable string) {
		write(t, filepath.Join(filepath.Dir(path), "nap.json"),
			`{"version": 1, "name": "nap", "variables": [{"name": "`+variable+`"}], "root": {"wait": "{`+variable+`}"}}`)
	}
	nap("time")
	p := edit(t, inChromium(t), path)
	p.await(isSound)
	nap("span")
	p.awaitText("#problems", `tree "nap" has no variable "time"`)
	p.await(hasError(card("nap")) + "&& !" + isUnsaved)

	p.click(card("nap"))
	p.press(kb.Enter)
	p.await(card("Wait {span}"))
	nap("time")
	p.await(card("Wait {time}") + "&&" + isSound)

	nap(`"`)
	p.awaitText("#problems", "nap.json:1: not valid JSON")
	p.await(hasError(card("nap")))
	p.click(card("nap"))
	p.fill("time", "4s")
	assert.Contains(t, p.saved(), `"file": "nap.json", "ports": {"time": "4s"}`)
}
