package pagetest

import (
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
)

func TestKeysAndArgumentsFollowTheirVariable(t *testing.T) {
	t.Parallel()
	p := editText(t, file(`{"subtree": "move", "ports": {"walk": 1, "run": 2}}, "subtrees": [{"name": "move",
		"variables": [{"name": "walk"}, {"name": "run"}], "root": {"task": "Go", "ports": {"a": "{walk}", "b": "{run.X}", "c": "{Home.Pos}"}}}]`))
	p.click(card("move"))
	p.press(kb.Enter)
	for _, name := range []string{"walk", kb.Backspace, "a.b", "Home", "sprint"} {
		p.typeOver(variable(1), name)
		p.click(card("Go"))
		p.clickAway()
	}
	assert.Equal(t, `
tree tree
  subtree move sprint=2 walk=1
tree move
  var walk
  var sprint
  task Go a={walk} b={sprint.X} c={Home.Pos}
`, p.outline())

	p.typeOver(variable(1), "walk")
	p.awaitText(".variable:has(.error)", `another variable is named "walk" too`)
	assert.Contains(t, p.outline(), "a={walk} b={walk2.X}")
	p.awaitText("#banner", "is now walk2")
}

func TestANewVariableTakesTheKeysOfItsName(t *testing.T) {
	t.Parallel()
	p := editText(t, file(`{"task": "Go", "ports": {"to": "{spot.X}"}}`))
	p.click(named("add variable"))
	p.press("spot")
	p.await(isSound)
	p.click(card("Go"))
	p.press("t")
	p.clickAway()
	p.fill("variable", "place")
	assert.Contains(t, p.outline(), "subtree subtree spot={place}\ntree subtree\n  var spot\n  task Go to={spot.X}")
}

const threeStates = `{"machine": [
    {"state": "walk", "do": {"task": "Walk"}, "edges": [
      {"on": "*", "to": "run"}
    ]},
    {"state": "rest", "do": {"task": "Rest"}, "edges": [
      {"on": "success", "to": "walk"},
      {"on": "failure", "to": "run"}
    ]},
    {"state": "run", "do": {"task": "Run"}, "edges": [
      {"on": "*", "to": "rest"}
    ]}
  ]}`

func TestEdgesFollowTheirState(t *testing.T) {
	t.Parallel()
	p := editText(t, file(threeStates))
	for _, name := range []string{"walk", kb.Backspace, "sprint"} {
		p.click(card("Run"))
		p.press(kb.ArrowLeft)
		p.fill("name", name)
		p.clickAway()
	}
	renamed := file(strings.ReplaceAll(threeStates, `"run"`, `"sprint"`))
	assert.Equal(t, renamed, p.saved())

	p.click(card("sprint"))
	p.press("x", ctrl)
	p.awaitText("#problems", `the edge leads to "sprint"`)
	p.click(card("Machine"))
	p.press("v", ctrl)
	p.await(isSound + "&& !" + isUnsaved)
	p.fill("name", "run")
	assert.Equal(t, file(threeStates), p.saved())
}

func TestACallCanBePastedAfterTheFileWasReloaded(t *testing.T) {
	t.Parallel()
	withWalk := func(root, before string) string {
		return file(root + `, "subtrees": [` + before + `{"name": "walk", "root": {"wait": "1s"}}]`)
	}
	p := editText(t, withWalk(`{"subtree": "walk"}`, ""))
	p.click(card("walk"))
	p.press("c", ctrl)
	write(t, p.path, file(`{"sequence": []}`))
	p.await(card("Sequence"))
	write(t, p.path, withWalk(`{"selector": []}`, `{"name": "other", "root": {"idle": []}}, `))
	p.click(card("Selector"))
	p.press("v", ctrl)
	p.await(isSound)
	p.press(kb.Enter)
	p.await(card("Wait 1s"))
}

func TestTheCallOrTheVariableIsMarked(t *testing.T) {
	t.Parallel()
	p := editText(t, file(`{"sequence": [{"subtree": "few", "ports": {"n": 1}}, {"subtree": "few", "ports": {"n": 2}}]},
		"subtrees": [{"name": "few", "variables": [{"name": "n"}], "root": {"compare": "{n}", "operator": "<", "right": 5}}]`,
		variables(`{"name": "a"}`, `{"name": "b"}`)), withCatalogue(t, blueprint.Catalogue{
		Components: []blueprint.ComponentInfo{{Name: "Speed", Type: reflect.TypeFor[float64]()}},
	}))
	const marked = `$$('.card.error').length`
	p.click(nthCard("few", 1))
	p.fill("n", "many")
	p.await(hasError(nthCard("few", 1)) + "&&" + marked + "=== 1")
	p.fill("n", "2")

	p.clickAway()
	p.typeOver(`$$('[name=type]')[1]`, "itn")
	p.awaitText(".variable + .variable .error", `the type "itn"`)
	p.typeOver(`$$('[name=type]')[1]`, "int")
	p.typeOver(`$$('[name=initial]')[1]`, "x")
	p.awaitText(".variable + .variable .error", "variable b has type int")
	assert.Equal(t, "0", p.eval(marked))

	p.click(card("few"))
	p.press(kb.Enter)
	p.click(card("{n} < 5"))
	p.fill("left", "m")
	p.press(kb.Escape + kb.Escape + kb.Escape)
	p.await(hasError(nthCard("few", 0)) + "&&" + hasError(nthCard("few", 1)))
}
