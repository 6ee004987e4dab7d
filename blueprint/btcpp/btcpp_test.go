package btcpp_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func files(namesAndTexts ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		fsys[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return fsys
}

func load(xml string, options ...btcpp.Option) (*blueprint.Tree, error) {
	return btcpp.Load(files("t.xml", xml), "t.xml", options...)
}

func tree(id, body string) string      { return `<BehaviorTree ID="` + id + `">` + body + `</BehaviorTree>` }
func anyFormat(parts ...string) string { return `<root>` + strings.Join(parts, "") + `</root>` }
func format3(parts ...string) string {
	return `<root BTCPP_format="3">` + strings.Join(parts, "") + `</root>`
}
func format4(parts ...string) string {
	return `<root BTCPP_format="4">` + strings.Join(parts, "") + `</root>`
}

// outline prints a node on one line.
func outline(n blueprint.Node) string {
	var children []string
	for _, child := range n.Children {
		children = append(children, outline(child))
	}
	if children == nil {
		return n.String()
	}
	return n.String() + " (" + strings.Join(children, ", ") + ")"
}

var nodes = map[string]string{
	`<A x="1" y="{k}" z=" {=} " w="" v="{}" u="${old}"/>`: `leaf A u="${old}" v="{}" w="" x=1 y={k} z={z}`,
	`<Action ID="A" name="first"/>`:                       `leaf A`,
	`<Condition ID="C"/>`:                                 `condition C`,
	`<Control ID="Sequence"><A/></Control>`:               `sequence (leaf A)`,
	`<FallbackStar><A/></FallbackStar>`:                   `selector (leaf A)`,
	`<SequenceStar><A/></SequenceStar>`:                   `resumingSequence yield=true (leaf A)`,
	`<Timeout msec="1500"><A/></Timeout>`:                 `timeout duration=1.5s (leaf A)`,
	`<Timeout msec="0"><A/></Timeout>`:                    `sequence (leaf A)`,
	`<Delay delay_msec="20"><A/></Delay>`:                 `delay duration=20ms (leaf A)`,
	`<Sleep msec="{t}"/>`:                                 `wait duration={t}`,
	`<SetBlackboard output_key="k" value="7"/>`:           `assign {k} = 7`,
	`<SetBlackboard output_key="@k" value="{j}"/>`:        `assign {k} = {j}`,

	`<RetryUntilSuccesful num_attempts="2"><A/></RetryUntilSuccesful>`:                      `retry count=2 (leaf A)`,
	`<Parallel success_threshold="1"><A/><B/></Parallel>`:                                   `parallel failures=1 successes=1 (leaf A, leaf B)`,
	`<Parallel success_threshold="-2" failure_threshold="-1"><A/><B/></Parallel>`:           `parallel failures=2 successes=1 (leaf A, leaf B)`,
	`<ParallelNode threshold="1"><A/><B/></ParallelNode>`:                                   `parallel successes=1 (leaf A, leaf B)`,
	`<RunOnce then_skip="false"><A/></RunOnce>`:                                             `limit count=1 then=last (leaf A)`,
	`<Sequence><RunOnce><A/></RunOnce></Sequence>`:                                          `sequence (limit count=1 then=success (leaf A))`,
	`<ReactiveSequence><RunOnce><A/></RunOnce><B/></ReactiveSequence>`:                      `reactiveSequence (limit count=1 then=success (leaf A), leaf B)`,
	`<ReactiveFallback><RunOnce><A/></RunOnce><B/></ReactiveFallback>`:                      `reactiveSelector (limit count=1 then=failure (leaf A), leaf B)`,
	`<ReactiveSequence><Inverter><RunOnce><A/></RunOnce></Inverter><B/></ReactiveSequence>`: `reactiveSequence (invert (limit count=1 then=failure (leaf A)), leaf B)`,

	`<Sequence><SetBlackboard output_key="a" value="250"/><SetBlackboard output_key="b" value="{a}"/><Sleep msec="{b}"/></Sequence>`: `sequence (assign {a} = 250ms, assign {b} = {a}, wait duration={b})`,
	`<Parallel success_count="{n}"><SetBlackboard output_key="n" value="-1"/><A/></Parallel>`:                                        `parallel failures=1 successes={n} (assign {n} = 2, leaf A)`,
}

func TestNodes(t *testing.T) {
	for xml, want := range nodes {
		got, err := load(format4(tree("Main", xml)))
		if assert.NoError(t, err, xml) {
			assert.Equal(t, want, outline(got.Root), xml)
		}
	}
}

var badNodes = map[string]string{
	`<Sequnce><A/></Sequnce>`:                          `Main/Sequnce: control node "Sequnce" is not supported and has no mapping; did you mean "Sequence"?`,
	`<Decorator ID="Mine"/>`:                           `control node "Mine" is not supported`,
	`<UnsetBlackboard key="a"/>`:                       `UnsetBlackboard is not supported`,
	`<A x="1" x="2"/>`:                                 `attribute "x" is given twice`,
	`<Action/>`:                                        `<Action> needs an ID`,
	`<Sequence/>`:                                      `Sequence is empty`,
	`<Inverter><A/><B/></Inverter>`:                    `Inverter takes one child, but has 2`,
	`<A/><B/>`:                                         `BehaviorTree takes one child, but has 2`,
	`<Repeat><A/></Repeat>`:                            `Repeat needs the attribute num_cycles`,
	`<Repeat num_cycles="x"><A/></Repeat>`:             `num_cycles: "x" is not a whole number`,
	`<Repeat num_cycles="-2"><A/></Repeat>`:            `-2 is neither a count nor -1`,
	`<Sleep msec="-1"/>`:                               `msec: -1 is negative`,
	`<Parallel success_count="2"><A/></Parallel>`:      `success_count: 2 is out of range for 1 children`,
	`<Parallel sucess_count="1"><A/></Parallel>`:       `Parallel has no attribute "sucess_count", and a Parallel of the project's own needs a mapping; did you mean "success_count"?`,
	`<SetBlackboard output_key="{k}" value="1"/>`:      `leave out the braces`,
	`<SetBlackboard value="1"/>`:                       `needs the attributes output_key and value`,
	`<SubTree ID="Mian"/>`:                             `there is no tree "Mian"; did you mean "Main"?`,
	`<RunOnce then_skip="perhaps"><A/></RunOnce>`:      `neither true nor false`,
	`<WhileDoElse><Sleep msec="1"/><A/></WhileDoElse>`: `must be instant`,
	`<Timeout msec="{t}"><SetBlackboard output_key="t" value="0"/></Timeout>`:                                     `cannot be switched off with 0`,
	`<Repeat num_cycles="{t}"><Delay delay_msec="{t}"><SetBlackboard output_key="t" value="5"/></Delay></Repeat>`: `"5" means 5ms to one node and 5 to another`,
}

func TestBadNodes(t *testing.T) {
	for xml, want := range badNodes {
		_, err := load(format4(tree("Main", xml)))
		assert.ErrorContains(t, err, want, xml)
		assert.ErrorContains(t, err, "t.xml:1: ", xml)
	}
}

func TestBadFiles(t *testing.T) {
	for xml, want := range map[string]string{
		"":                                 "t.xml: a file must have one <root> element, but this has 0",
		"<\x00r\x00":                       "not UTF-8 text",
		"<tree/>":                          "the outermost element is <tree>, not <root>",
		"<root/>":                          "the file has no <BehaviorTree>",
		"<root>\n<a>\n</b></root>":         "t.xml:3: bad XML within the <a> of line 2",
		"<root>\n<a>":                      "t.xml:2: bad XML within the <a> of line 2: unexpected EOF",
		"<root>\n\n<!-- half":              "t.xml:3: bad XML: what begins here is never closed",
		`<root BTCPP_format="5"/>`:         "only formats 3 and 4",
		`<root><BehaviourTree/></root>`:    `did you mean "BehaviorTree"?`,
		`<root main_tree_to_execute="X"/>`: `there is no tree "X"`,
		format4(tree("A", "<X/>"), tree("A", "<X/>")):                                                           `tree "A" is already defined at t.xml:1`,
		format4(tree("A", "<X/>"), tree("B", "<X/>")):                                                           `the main tree could be any of "A", "B"`,
		format4(tree("M", `<SubTree ID="A"/>`), tree("A", `<SubTree ID="B"/>`), tree("B", `<SubTree ID="A"/>`)): "cycle: A -> B -> A",
		anyFormat(tree("M", `<SubTree ID="A" x="{a}" y="b"/>`), tree("A", "<X/>")):                              "give <root> a BTCPP_format",
	} {
		_, err := load(xml)
		assert.ErrorContains(t, err, want, xml)
	}
}

func TestEveryProblemIsListedWithItsPlace(t *testing.T) {
	_, err := load(format4(tree("Main", `
		<Mine>
			<!-- two
			     lines --><Script code="x +"/>
			<SubTree ID="Sub"
			         _post="y %"/>
			<SubTree ID="Sub"/>
		</Mine>`), tree("Sub", `
		<Other><A/></Other>`)))
	assert.EqualError(t, err, `t.xml:2: Main/Mine: control node "Mine" is not supported and has no mapping
t.xml:4: Main/Mine/Script[0]: code: column 4: expected a value, but found the end
t.xml:5: Main/Mine/Sub[1]: _post: column 3: '%' has no meaning in a script
t.xml:9: Main/Mine/Sub[1]/Other: control node "Other" is not supported and has no mapping`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "\n" + format4("\n", tree("Main", "\n<Say text=\"a &amp;&amp; b &lt; 'c' &#233;\" name=\"привет\"/>"))
	want, err := load(clean)
	require.NoError(t, err)
	assert.Equal(t, blueprint.Node{
		Kind: blueprint.KindLeaf, Name: "Say", Note: "привет", Source: blueprint.Source{File: "t.xml", Line: 4},
		Ports: map[string]any{"text": blueprint.Text("a && b < 'c' é")},
	}, want.Root)
	for _, xml := range []string{
		"\uFEFF" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.NewReplacer("&amp;", "&", "&lt;", "<").Replace(clean),
		`<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE root><!-- ---- caf` + "\xe9" + `'s <b> ---->` + clean,
	} {
		got, err := load(xml)
		require.NoError(t, err, xml)
		assert.Equal(t, want, got, xml)
	}
}

func TestRemapping(t *testing.T) {
	sub := tree("Sub", `<A p="{a}" q="{_b}"/>`)
	const model = `<TreeNodesModel><SubTree ID="Sub"><input_port name="a" default="{d}"/></SubTree></TreeNodesModel>`
	call := func(xml string) string { return tree("Main", xml) + sub }
	for xml, want := range map[string]string{
		format4(call(`<SubTree ID="Sub"/>`)):                            "",
		format4(call(`<SubTree ID="Sub" a="{x}" unused="1"/>`)):         " a={x} unused=1",
		format4(call(`<SubTree ID="Sub" a="x"/>`)):                      " a=x",
		format4(call(`<SubTree ID="Sub" a="{=}"/>`)):                    " a={a}",
		format4(call(`<SubTree ID="Sub" _autoremap="true"/>`)):          " a={a}",
		format4(call(`<SubTree ID="Sub" _autoremap="true" a="1"/>`)):    " a=1",
		format4(call(`<SubTree ID="Sub"/>`), model):                     " a={d}",
		format4(call(`<SubTree ID="Sub" _autoremap="1"/>`), model):      " a={a}",
		format3(call(`<SubTree ID="Sub" a="x"/>`)):                      " a={x}",
		format3(call(`<SubTree ID="Sub" __shared_blackboard="true"/>`)): " _b={_b} a={a}",
		format3(call(`<SubTreePlus ID="Sub" a="x"/>`)):                  " a=x",
		format3(call(`<SubTreePlus ID="Sub" __autoremap="true"/>`)):     " _b={_b} a={a}",
		anyFormat(call(`<Sub a="x"/>`)):                                 " a={x}",
	} {
		got, err := load(xml, btcpp.Main("Main"))
		if assert.NoError(t, err, xml) {
			assert.Equal(t, "subtree Sub"+want, got.Root.String(), xml)
		}
	}
	_, err := load(format4(call(`<SubTree ID="Sub"/>`), strings.Replace(model, `default="{d}"`, "", 1)))
	assert.ErrorContains(t, err, `port "a" must be given`)
}

func TestEntriesPassThroughEveryDepth(t *testing.T) {
	got, err := load(format4(
		tree("Main", `<SubTree ID="Middle" pause="300"/>`),
		tree("Middle", `<SubTree ID="Inner" _autoremap="true"/>`),
		tree("Inner", `<Delay delay_msec="{pause}"><A p="{@world}" q="{world}"/></Delay>`)))
	require.NoError(t, err)
	assert.Equal(t, `tree Main
  var world (kept) (required)
  subtree Middle @world={world} pause=300ms
tree Middle
  var @world (kept) (required)
  var world (kept) (required)
  var pause (kept) (required)
  subtree Inner @world={@world} pause={pause} world={world}
tree Inner
  var @world (kept) (required)
  var world (kept) (required)
  var pause (kept) (required)
  delay duration={pause}
    leaf A p={@world} q={world}
`, got.String())
}

func TestModelsTellConditionsAndControls(t *testing.T) {
	const models = `<TreeNodesModel><Condition ID="C"/><Action ID="A"/><Decorator ID="D"/></TreeNodesModel>`
	got, err := load(format4(tree("Main", `<Sequence><C/><A/></Sequence>`), models))
	require.NoError(t, err)
	assert.Equal(t, "sequence (condition C, leaf A)", outline(got.Root))
	_, err = load(format4(tree("Main", `<D/>`), models))
	assert.ErrorContains(t, err, `control node "D"`)
}

func TestIncludes(t *testing.T) {
	include := func(path string) string { return `<include path="` + path + `"/>` }
	fsys := files(
		"ai/main.xml", format4(include(`sub\a.xml`), include("./b.xml"), tree("Main", `<SubTree ID="A"/>`)),
		"ai/sub/a.xml", anyFormat(include("../b.xml"), tree("A", `<SubTree ID="B" x="1"/>`)),
		"ai/b.xml", format4(tree("B", "\n<X/>"), tree("Unused", "<Script/>")),
		"up.xml", format4(include("../b.xml")),
		"absolute.xml", format4(include("/ai/b.xml")),
		"ros.xml", format4(`<include ros_pkg="p" path="b.xml"/>`),
		"missing.xml", format4("\n", include("nowhere.xml")),
		"ping.xml", format4(include("pong.xml")),
		"pong.xml", format4(include("ping.xml")),
	)
	got, err := btcpp.Load(fsys, "ai/main.xml")
	require.NoError(t, err)
	inner := got.Root.Tree.Root
	assert.Equal(t, "subtree B x=1", inner.String(), "a file that names no format has that of its includer")
	assert.Equal(t, blueprint.Source{File: "ai/b.xml", Line: 2}, inner.Tree.Root.Source)

	for name, want := range map[string]string{
		"up.xml":       "outside the file system",
		"absolute.xml": "outside the file system",
		"ros.xml":      "from a ROS package",
		"missing.xml":  `missing.xml:2: cannot read "nowhere.xml": there is no such file`,
		"ping.xml":     "cycle: ping.xml -> pong.xml -> ping.xml",
	} {
		_, err := btcpp.Load(fsys, name)
		assert.ErrorContains(t, err, want)
	}
}

func TestMappings(t *testing.T) {
	xml := format4(tree("Main", "<RoundRobin wrap=\"{w}\">\n<Twice name=\"n\"><Sleep s=\"1\"/></Twice></RoundRobin>"))
	got, err := load(xml, btcpp.Registered("RoundRobin", "Sleep"),
		btcpp.Map("Twice", func(n blueprint.Node) (blueprint.Node, error) {
			return blueprint.Repeat(2, blueprint.Invert(n.Children[0])), nil
		}))
	require.NoError(t, err)
	assert.Equal(t, "leaf RoundRobin wrap={w} (repeat count=2 (invert (leaf Sleep s=1)))", outline(got.Root))
	assert.Equal(t, "n", got.Root.Children[0].Note)
	assert.Equal(t, 2, got.Root.Children[0].Children[0].Source.Line)

	_, err = load(xml, btcpp.Registered("RoundRobin", "Sleep"),
		btcpp.Map("Twice", func(n blueprint.Node) (blueprint.Node, error) { return n, errors.New("no") }))
	assert.EqualError(t, err, "t.xml:2: Main/RoundRobin/Twice: no")
}

func TestLimits(t *testing.T) {
	each := func(count int, part func(i int) string) string {
		var text strings.Builder
		for i := range count {
			text.WriteString(part(i))
		}
		return text.String()
	}
	chain := func(length int, body string) string {
		return format4(tree(fmt.Sprint(length), "<A/>"), each(length, func(i int) string {
			return tree(fmt.Sprint(i), strings.ReplaceAll(body, "CALL", fmt.Sprintf(`<SubTree ID="%d"/>`, i+1)))
		}))
	}
	sequence := func(children string) string { return tree("Main", "<Sequence>"+children+"</Sequence>") }
	long := strings.Repeat("x", 60_000)
	wide := tree("Wide", "<A"+each(2000, func(i int) string { return fmt.Sprintf(` p%d="{=}"`, i) })+"/>")
	for _, c := range [][2]string{
		{strings.Repeat(" ", 8<<20+1), "larger than 8 MiB"},
		{strings.Repeat("<a>", 1000), "more than 200 nodes deep"},
		{format4(strings.Repeat("<a/>", 100_000)), "more than 100000 elements"},
		{`<root a="` + strings.Repeat("x", 64<<10) + `"/>`, "longer than 64 KiB"},
		{format4(tree("Main", "<"+strings.Repeat("x", 257)+"/>")), "longer than 256 bytes"},
		{format4(sequence(strings.Repeat("<A/>", 30_000))), "more than 30000 nodes"},
		{format4(sequence(strings.Repeat("<Script/>", 1001))), "and 901 more problems"},
		{format4(wide, sequence(strings.Repeat(`<SubTree ID="Wide" _autoremap="1"/>`, 10_000))), "more than 30000 nodes"},
		{format4(tree("S", `<A p="{`+long+`}"/>`), sequence(strings.Repeat(`<SubTree ID="S" _autoremap="1"/>`, 9000))), "written out"},
		{format4(tree("S", "<A/>"), sequence(strings.Repeat(`<SubTree ID="S"/>`, 9000)),
			`<TreeNodesModel><SubTree ID="S"><input_port name="p" default="`+long+`"/></SubTree></TreeNodesModel>`), "written out"},
		{chain(1000, "CALL"), "more than 200 nodes deep"},
		{chain(60, "<Sequence>CALLCALL</Sequence>"), "more than 30000 nodes"},
	} {
		check := budget.Start(t, len(c[0]))
		_, err := load(c[0])
		assert.ErrorContains(t, err, c[1])
		check()
	}
	_, err := load(format4(tree("Main", strings.Repeat("<Inverter>", 199)+"<A/>"+strings.Repeat("</Inverter>", 199))))
	assert.NoError(t, err, "a tree may be as deep as the limit")

	passedOn := format4(sequence(each(9_000, func(i int) string {
		return fmt.Sprintf(`<SetBlackboard output_key="v%d" value="{v%d}"/><SetBlackboard output_key="v%[2]d" value="1"/>`, i+1, i)
	})))
	defer budget.Start(t, len(passedOn))()
	_, err = load(passedOn)
	assert.NoError(t, err, "a value may pass through any number of entries")
}

func FuzzLoad(f *testing.F) {
	const rest = `<include path="b.xml"/><!-- c --><TreeNodesModel><SubTree ID="B"><input_port name="p" default="1"/></SubTree></TreeNodesModel>`
	for _, table := range []map[string]string{nodes, badNodes} {
		for xml := range table {
			f.Add(format4(tree("Main", xml)), "")
			f.Add(format4(rest, tree("Main", `<SubTree ID="B" t="5" _autoremap="true"/>`)), format3(tree("B", xml)))
		}
	}
	f.Fuzz(func(t *testing.T, main, included string) {
		defer budget.Start(t, len(main)+len(included))()
		got, err := btcpp.Load(files("a.xml", main, "b.xml", included), "a.xml", btcpp.Registered("Mine"))
		if err == nil {
			for _, n := range got.Walk() {
				require.Positive(t, n.Source.Line)
			}
			return
		}
		require.Nil(t, got)
		var problems blueprint.Problems
		require.ErrorAs(t, err, &problems)
		for _, problem := range problems {
			require.NotEmpty(t, problem.Source.File, problem)
		}
	})
}
