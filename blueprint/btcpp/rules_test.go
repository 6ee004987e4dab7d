package btcpp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint/btcpp"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/bttest"
)

// These are the rules that the conformance traces do not reach.

// A and B are actions that succeed, and No one that fails. Slow takes two frames, and Early holds in frame 0 alone.
const leaves = `{"frames": 5, "actions": {"A": "1", "B": "1", "No": "0"}, "tasks": {"Slow": ["S2"]}, "conditions": {"Early": "10000"}}`

// assertRuns compares the actions and tasks of each frame, and then the result, in every mode and after conversion.
func assertRuns(t *testing.T, want, xml string) {
	t.Helper()
	source, err := load(xml, colours)
	require.NoError(t, err, xml)
	script, err := bttest.ParseScript("leaves", []byte(leaves))
	require.NoError(t, err)
	for _, source := range andConverted(t, source) {
		for _, mode := range [][]bttask.PluginOption{nil, {bttask.Merged()}, {bttask.Detached()}, {bttask.Merged(), bttask.Detached()}} {
			simulation, err := bttest.Simulate(source, script, mode...)
			require.NoError(t, err, xml)
			var frames []string
			var last bttest.Frame
			for last = range simulation.Frames() {
				frames = append(frames, strings.Join(last.Did, "")+strings.Join(last.Running, ""))
			}
			if !assert.Equal(t, want, fmt.Sprint(strings.Join(frames, ","), " ", last.Status), xml) {
				return
			}
		}
	}
}

func TestStandardNodesRun(t *testing.T) {
	// This has n at 0 in frame 0, and at 1 from then on.
	changing := func(xml string) string {
		return `<ReactiveSequence><ForceSuccess><Early _onSuccess="n := 0" _onFailure="n := 1"/></ForceSuccess>` + xml + `</ReactiveSequence>`
	}
	for xml, want := range map[string]string{
		`<AsyncSequence><A/><Slow/><A/><B/></AsyncSequence>`:                                                                               "A,Slow@1,Slow@1,A,B success",
		`<AsyncSequence><A _skipIf="true"/><B/></AsyncSequence>`:                                                                           "B success",
		`<AsyncFallback><No/><No/><A/><B/></AsyncFallback>`:                                                                                "No,No,A success",
		`<LoopInt queue="1;2;3" value="{i}"><A _failureIf="i == 3"/></LoopInt>`:                                                            "A,A, failure",
		`<LoopDouble queue="0.5;1" value="{x}" if_empty="FAILURE"><A _skipIf="x == 1"/></LoopDouble>`:                                      "A,, failure",
		`<LoopBool queue="true;false" value="{b}"><A _skipIf="b"/></LoopBool>`:                                                             ",A, success",
		`<LoopString queue="a;b" value="{s}"><Slow _skipIf="s == 'b'"/></LoopString>`:                                                      "Slow@0,Slow@0,,, success",
		`<LoopInt queue="" value="{i}"><A/></LoopInt>`:                                                                                     " success",
		`<Sequence><Script code="q := '7;8'"/><LoopInt queue="{q}" value="{i}"><A _skipIf="i == 7"/></LoopInt></Sequence>`:                 ",A, success",
		`<Sequence><SetBlackboard output_key="q" value="7;8"/><LoopInt queue="{q}" value="{i}"><A _skipIf="i == 7"/></LoopInt></Sequence>`: ",A, success",
		`<Sequence><Script code="v := '2.0'"/><Switch2 variable="{v}" case_1="RED" case_2="Blue"><No/><A/><No/></Switch2></Sequence>`:      "A success",
		`<Sequence><Script code="v := 'Blue'"/><Switch2 variable="{v}" case_1="1" case_2="2"><No/><A/><No/></Switch2></Sequence>`:          "A success",
		`<Sequence><Script code="v := 'x'"/><Switch2 variable="{v}" case_1="1" case_2="y"><No/><No/><A/></Switch2></Sequence>`:             "A success",

		changing(`<Switch2 variable="{n}" case_1="0" case_2="1"><Slow/><A/><No/></Switch2>`):                                    "Slow@0,A success",
		changing(`<BlackboardCheckInt value_A="{n}" value_B="0"><Slow/></BlackboardCheckInt>`):                                  "Slow@0, failure",
		changing(`<BlackboardCheckBool value_A="{n}" value_B="true" return_on_mismatch="RUNNING"><A/></BlackboardCheckBool>`):   ",A success",
		changing(`<BlackboardCheckString value_A="{n}" value_B="1" return_on_mismatch="SUCCESS"><No/></BlackboardCheckString>`): " success",
		changing(`<BlackboardCheckDouble value_A="{n}" value_B="1e-9"><A/></BlackboardCheckDouble>`):                            "A success",
		changing(`<Precondition if="n == 1" else="RUNNING"><A/></Precondition>`):                                                ",A success",
		changing(`<TryCatch catch_on_halt="true" _while="n == 0"><Slow/><B/></TryCatch>`):                                       "Slow@0,B success",
		changing(`<Parallel><A _skipIf="n == 0"/><Slow/></Parallel>`):                                                           "Slow@0,ASlow@0, success",
		changing(`<ParallelAll><No _skipIf="n == 0"/><Slow/></ParallelAll>`):                                                    "Slow@0,NoSlow@0, failure",
		changing(`<Parallel success_count="2"><A _skipIf="n == 0"/><B/></Parallel>`):                                            "B,A success",
		changing(`<KeepRunningUntilFailure><No _skipIf="n == 0"/></KeepRunningUntilFailure>`):                                   ",No failure",
	} {
		assertRuns(t, want, format4(tree("Main", xml)))
	}
}

func TestWhichParentsPassASkipOn(t *testing.T) {
	const skipped = `<No _skipIf="true"/>`
	for parent, passes := range map[string]bool{
		`<Sequence>XX</Sequence>`: true, `<Fallback>XX</Fallback>`: true, `<ReactiveFallback>XX</ReactiveFallback>`: true,
		`<AsyncFallback>XX</AsyncFallback>`: true, `<SequenceWithMemory>XX</SequenceWithMemory>`: true,
		`<ParallelAll>XX</ParallelAll>`: true, `<Parallel success_count="1">XX</Parallel>`: true, `<TryCatch>X<No/></TryCatch>`: true,
		`<Inverter>X</Inverter>`: true, `<ForceSuccess>X</ForceSuccess>`: true, `<ForceFailure>X</ForceFailure>`: true,
		`<Timeout msec="9">X</Timeout>`: true, `<RunOnce>X</RunOnce>`: true, `<SubTree ID="Sub"/>`: true,
		`<Repeat num_cycles="3">X</Repeat>`: true, `<RetryUntilSuccessful num_attempts="3">X</RetryUntilSuccessful>`: true,
		`<IfThenElse><Early/>X</IfThenElse>`: true, `<Precondition if="true">X</Precondition>`: true,
		`<Parallel>XX</Parallel>`: false, `<Sequence>X<Early/></Sequence>`: false,
	} {
		parent = strings.ReplaceAll(parent, "X", skipped)
		within := func(composite string) string {
			return `<root BTCPP_format="4" main_tree_to_execute="Main">` +
				tree("Main", "<"+composite+">"+parent+"<A/></"+composite+">") + tree("Sub", skipped) + "</root>"
		}
		assertRuns(t, "A success", within("Sequence"))
		assertRuns(t, map[bool]string{true: "A success", false: " success"}[passes], within("Fallback"))
	}
}

func TestFormat3HasItsOwnRules(t *testing.T) {
	const loop, star = `<Repeat num_cycles="3"><A/></Repeat>`, `<SequenceStar><A/><B/></SequenceStar>`
	assertRuns(t, "AAA success", format3(tree("Main", loop)))
	assertRuns(t, "A,A,A success", format4(tree("Main", loop)))
	assertRuns(t, "AB success", anyFormat(tree("Main", star)))
	assertRuns(t, "A,B success", format4(tree("Main", star)))
	assertRuns(t, "ASlow@0,,ASlow@2,,ASlow@4 running", format3(tree("Main",
		`<KeepRunningUntilFailure><ForceSuccess><Timeout msec="1"><SequenceStar><A/><Slow/></SequenceStar></Timeout></ForceSuccess></KeepRunningUntilFailure>`)))
}

func TestSkipsThatCannotBeKeptAreRefused(t *testing.T) {
	for xml, want := range map[string]string{
		`<IfThenElse><A _skipIf="x"/><B/></IfThenElse>`:                  "the test of IfThenElse can be skipped",
		`<Parallel success_count="{n}"><A _skipIf="x"/></Parallel>`:      "needs plain numbers as its thresholds",
		`<Mine><A _skipIf="x"/></Mine>`:                                  "which its parent Mine would take for success",
		`<Sequence _onHalted="n := 1"><A _skipIf="x"/></Sequence>`:       "_onHalted would also act some time after a skip",
		`<TryCatch catch_on_halt="true"><A _skipIf="x"/><B/></TryCatch>`: "catch_on_halt would also act some time after a skip",
	} {
		_, err := load(format4(tree("Main", "\n"+xml)), btcpp.Registered("Mine"))
		assert.ErrorContains(t, err, "t.xml:2: ", xml)
		assert.ErrorContains(t, err, want, xml)
	}
}

func TestFilesLoadTogether(t *testing.T) {
	fsys := files(
		"main.xml", format4(tree("Main", `<SubTree ID="Errand"/>`)),
		"errand.xml", format4(tree("Errand", `<SubTree ID="Step"/>`)),
		"step.xml", format4(tree("Step", `<Walk/>`)),
		"rival.xml", format4(tree("Step", `<Run/>`)),
	)
	for _, names := range [][]string{{"main.xml", "step.xml", "errand.xml"}, {"step.xml", "errand.xml", "main.xml"}, {"errand.xml", "main.xml", "step.xml"}} {
		got, err := btcpp.Load(fsys, names[0], btcpp.With(names[1:]...))
		require.NoError(t, err, names)
		assert.Equal(t, "tree Main\n  subtree Errand\ntree Errand\n  subtree Step\ntree Step\n  leaf Walk\n", got.String(), names)
	}
	_, err := btcpp.Load(fsys, "main.xml", btcpp.With("errand.xml", "step.xml", "rival.xml"))
	assert.ErrorContains(t, err, `step.xml:1: Main/Errand/Step: tree "Step" is already defined at rival.xml:1`)
}
