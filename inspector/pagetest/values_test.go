package pagetest

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/tools/treefile"
)

// A value changes only when it is edited, and then keeps its type.

func TestTaggedValuesKeepTheirTypes(t *testing.T) {
	t.Parallel()
	text := file(`{"task": "Go", "ports": {"a": {"$text": "12"}, "b": {"$duration": "90s"}, "c": {"Y": 1.0, "X": 2}}}`, variables(
		`{"name": "pause", "initial": {"$duration": "2s"}}`, `{"name": "laps", "initial": {"$int": 3}}`, `{"name": "pace", "initial": {"$float32": 1.50}}`))
	p := editText(t, text)
	expect := func(old, edited string) {
		t.Helper()
		require.Contains(t, text, old)
		text = strings.Replace(text, old, edited, 1)
		assert.Equal(t, text, p.saved())
	}
	p.click(card("Go"))
	p.fill("name", "Walk")
	expect("Go", "Walk")
	p.server.restart()
	p.fill("name", "Run")
	expect("Walk", "Run")

	p.fill("a", kb.Backspace+"13")
	expect("12", "13")
	p.pick("a:type", "int")
	expect(`{"$text": "13"}`, `{"$int": 13}`)
	p.clickAway()
	p.fill("initial", "3s")
	expect(`"2s"`, `"3s"`)

	p.typeOver(`$$('[name=initial]')[1]`, "many")
	p.awaitText(".variable:has(.error)", `"$int" must be a number`)
	expect(`{"$int": 3}`, `{"$int": "many"}`)
	p.server.restart()
	p.open(p.server.url)
	p.awaitText("#problems", `"$int" must be a number`)
}

// The page has a writer of its own, which must agree with Marshal on every kind.
func TestThePageWritesFilesAsMarshalDoes(t *testing.T) {
	t.Parallel()
	var nodes []blueprint.Node
	for _, kind := range grammar.Kinds() {
		bare := blueprint.Node{Kind: blueprint.Kind(kind.Name)}
		full := bare.WithID("<id>").Set("other", "{text}").Over(blueprint.Idle())
		full.Name, full.Note = "name", "a\n\"note\"\u2028守"
		odd := bare.Over(blueprint.Idle(), blueprint.On("a", "b"), blueprint.When(blueprint.Fail(), "c"))
		for _, port := range kind.Ports {
			full, odd = full.Bind(port.Name, "key"), odd.Set(port.Name, []any{1, map[string]any{"$a": "b, c"}})
		}
		nodes = append(nodes, bare, full, odd)
	}
	kinds, err := blueprint.Marshal(blueprint.NewTree("kinds", blueprint.Sequence(nodes...)))
	require.NoError(t, err)
	folder, browser := t.TempDir(), inChromium(t)
	require.NoError(t, os.CopyFS(folder, os.DirFS("../../blueprint/testdata/v1")))
	write(t, filepath.Join(folder, "kinds.json"), string(kinds))
	require.NoError(t, os.CopyFS(folder, os.DirFS("../../blueprint/testdata/expressions")))
	for _, name := range []string{"kinds.json", "everything.json", "lib/errands.json", "later.json"} {
		p := edit(t, browser, filepath.Join(folder, name), "-root", folder)
		_, text := p.download(command("download"))
		assert.Equal(t, strings.ReplaceAll(read(t, p.path), "\r", ""), text)
	}
}

func TestEditTakesTheFlagsOfEveryCommand(t *testing.T) {
	t.Parallel()
	browser := inChromium(t)
	xml := write(t, filepath.Join(t.TempDir(), "own.xml"), `<root main_tree_to_execute="first">
		<BehaviorTree ID="first"><AlwaysSuccess/></BehaviorTree>
		<BehaviorTree ID="second"><RoundRobin><Say text="12"/><Sleep msec="500"/></RoundRobin></BehaviorTree></root>`)
	imported, err := treefile.Open(xml, treefile.Options{Main: "second", Registered: []string{"RoundRobin"}})
	require.NoError(t, err)
	converted, err := blueprint.Marshal(imported.Tree)
	require.NoError(t, err)
	catalogue := withCatalogue(t, blueprint.Catalogue{Leaves: []blueprint.LeafInfo{
		{Name: "RoundRobin", Kind: blueprint.KindControl},
		{Name: "Say", Kind: blueprint.KindAction, Ports: []blueprint.Port{{Name: "text", Type: reflect.TypeFor[int](), Input: true}}},
	}})
	for _, flag := range []string{"-registered=RoundRobin", catalogue} {
		p := edit(t, browser, xml, "-tree", "second", flag, "-serve", ":0")
		p.click(card("Say"))
		p.fill("text", "13")
		name, text := p.download(command("save"))
		assert.Equal(t, "own.json", name)
		assert.Equal(t, strings.Replace(string(converted), `{"$text": "12"}`, `{"$text": "13"}`, 1), text)
	}

	p := edit(t, browser, newFile(t, file(`{"idle": []}, "subtrees": [{"name": "nap", "root": {"wait": "1s"}}]`)), "-tree", "nap")
	p.setWait("1s", "2s")
	assert.Contains(t, p.saved(), `"idle"`, "the other trees of the file stay")
}
