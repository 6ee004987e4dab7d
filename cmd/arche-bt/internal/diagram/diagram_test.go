package diagram_test

import (
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/cmd/arche-bt/internal/diagram"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func mermaid(tree *bp.Tree) string { return diagram.Mermaid(tree.Trees()) }
func dotOf(tree *bp.Tree) string   { return diagram.DOT(tree.Trees()) }

func TestKindsThatReadAsSentences(t *testing.T) {
	for want, n := range map[string]bp.Node{
		`"hp < 0.3*most &amp;&amp; mode == \"dig\"", shape=ellipse`: bp.Expr(`hp < 0.3*most && mode == "dig"`),
		`"{n} = (n + 1)"`:                                  bp.Assign("n", bp.Expression("n + 1")),
		`"switch {mode}\nreactive=true"`:                   bp.Switch(bp.Key("mode"), bp.Idle()).Reactive(),
		`"case dig"`:                                       bp.Case("dig", bp.Idle()),
		`"forEach {point} in {route}\nindex={i}"`:          bp.ForEach(bp.Key("route"), "point", bp.Idle()).Bind("index", "i"),
		`"run {job}\nat={spot}", shape=box, peripheries=2`: bp.Run("job").Bind("at", "spot"),
		`"raise hit\ndamage=3\non={target}"`:               bp.Raise("hit").Bind("on", "target").Set("damage", 3),
		`"Follow\npath=live(Route.Points)"`:                bp.Leaf("Follow").Set("path", bp.Live("Route.Points")),
	} {
		assert.Contains(t, dotOf(bp.NewTree("t", n)), "n0 [label="+want)
	}
}

func TestMermaidDrawsMachinesAndSubtrees(t *testing.T) {
	rest := bp.NewTree("rest", bp.While(bp.Compare("Health.Now", "<", 5), bp.Wait(time.Second)))
	assert.Equal(t, `flowchart TD
  subgraph tree0["guard"]
    direction TB
    n0["machine"]
    n1(["state walk"])
    n2("GoTo<br>target={Home.Pos}")
    n3(["state sit"])
    n4[["subtree rest"]]
  end
  subgraph tree1["rest"]
    direction TB
    n5["while"]
    n6{{"{Health.Now} #60; 5"}}
    n7("wait<br>duration=1s")
  end
  n0 ==>|"start"| n1
  n1 --- n2
  n1 ==>|"on success"| n3
  n3 --- n4
  n4 -.-> n5
  n0 ==>|"from any state<br>when invert(event calm)"| n1
  n5 ---|1| n6
  n5 ---|2| n7
`, mermaid(bp.NewTree("guard", bp.Machine(
		bp.State("walk", bp.Leaf("GoTo").Bind("target", "Home.Pos"), bp.On(bp.Success, "sit")),
		bp.State("sit", bp.Call(rest)),
		bp.When(bp.Invert(bp.Event("calm")), "walk"),
	))))
}

func TestNamesStayTextInMermaid(t *testing.T) {
	for name, want := range map[string]string{
		`a"]; click n0`:      `a#34;#93;#59; click n0`,
		"<b>*x*</b>":         `#60;b#62;#42;x#42;#60;#47;b#62;`,
		"`#35;` fa:fa-x":     `#96;#35;35#59;#96; fa#58;#8203;fa#45;x`,
		"1. www.x\n%%":       `1#46; www#46;x#92;n#37;#37;`,
		"$$":                 "#36;#8203;#36;#8203;",
		"守衛 é":               "守衛 é",
		"go in direction LR": "go in direction#32;LR",
		"direction\u00a0TB":  "direction#160;TB",
		"\uFB02°lt¶ß":        "#64258;#8203;°lt#182;#8203;ß",
	} {
		assert.Contains(t, mermaid(bp.NewTree("t", bp.Leaf(name))), `n0("`+want+`")`)
	}
}

func TestMermaidDrawsAStatesLoopsAsOneArrow(t *testing.T) {
	text := mermaid(bp.NewTree("t", bp.Machine(bp.State("s", bp.Leaf("L"), bp.On("a", "s"), bp.When(bp.Event("b"), "s")))))
	assert.Contains(t, text, `n1 ==>|"on a<br>or<br>when event b"| n1`)
	assert.Equal(t, 2, strings.Count(text, "==>"))
}

func TestADeepConditionIsNotCopiedAtEachLevel(t *testing.T) {
	condition := bp.Leaf(strings.Repeat("x", 4<<20))
	for range 190 {
		condition = bp.Invert(condition)
	}
	defer budget.Start(t, 0)()
	assert.Less(t, len(dotOf(bp.NewTree("t", bp.Machine(bp.State("s", bp.Idle(), bp.When(condition, "s")))))), 2000)
}

func TestNamesStayTextInGraphviz(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	for name, want := range map[string]string{
		`a"]; x -> y`: `a"]; x -> y`, `\N \l ends\`: `\N \l ends\`, "<b>&amp;</b>": "<b>&amp;</b>", "守衛 {a|b}": "守衛 {a|b}",
		"two\nlines": `two\nlines`, strings.Repeat("x", 20_000): strings.Repeat("x", 200) + "…",
	} {
		dot := exec.Command("dot", "-Tsvg")
		dot.Stdin = strings.NewReader(dotOf(bp.NewTree(name, bp.Leaf(name))))
		picture, err := dot.Output()
		require.NoError(t, err, name)
		var svg struct {
			Texts []string `xml:"g>g>text"`
		}
		require.NoError(t, xml.Unmarshal(picture, &svg))
		assert.Equal(t, []string{want, want}, svg.Texts)
	}
}
