package btcpp_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp"
	"github.com/archebt/arche-bt/bttest"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;").Replace

func script(code string) string { return `<Script code="` + escape(code) + `"/>` }

var colours = btcpp.Enums(map[string]int{"RED": 1, "Blue": 2})

// andConverted returns a tree, and the same after a way through the native format.
func andConverted(t *testing.T, source *blueprint.Tree) []*blueprint.Tree {
	t.Helper()
	data, err := blueprint.Marshal(source)
	require.NoError(t, err)
	converted, err := blueprint.Unmarshal(data, nil, "t.json")
	require.NoError(t, err)
	return []*blueprint.Tree{source, converted}
}

// results holds what each script leaves in r.
var results = map[string]any{
	"r := 0x1F":                              31,
	"r := 010":                               10,
	"r := 2e3":                               2000.0,
	"r := 7/2":                               3.5,
	"r := 1/0":                               math.Inf(1),
	"r := 2 + 3*-4":                          -10.0,
	"r := 6 & 3 | 8 ^ 1":                     11.0,
	"r := ~2.7":                              -3.0,
	"r := true + true":                       2.0,
	"r := 1|2==3":                            true,
	"x := 2; r := 1 < x < 3":                 true,
	"x := 5; r := 1 < x < 3":                 false,
	"r := 0.1 + 0.2 == 0.3":                  true,
	"r := 0.1 + 0.2 > 0.3":                   true,
	"r := 1 != 1.00000001":                   false,
	"r := '1.0' != '1' && '10' < '9'":        true,
	"r := '3abc' == 3 && 'true' == 1":        true,
	"s := '3abc'; r := s == 3":               true,
	"r := 'Blue' == 2 && RED < Blue":         true,
	"s := 'Blue'; r := s == Blue":            true,
	"s := 'RED'; r := s != Blue":             true,
	"r := !5 || !0.5":                        false,
	"r := 'a' + 'b'":                         "ab",
	"r := 'a'; r += 'b'":                     "ab",
	"r := 'a' .. 1":                          "a1",
	"r := 'a' .. (1+1)":                      "a2.000000",
	"r := 'a' .. RED .. true":                "a1.0000001.000000",
	"n := 1; n += 1; r := n .. ''":           "2",
	"n := 1; n := n + 1; r := n .. ''":       "2",
	"n := 1.0; n = 2; r := n .. ''":          "2.000000",
	"r := 1; r = 2.0":                        2,
	"r := 1.0; r /= 2":                       0.5,
	"r := 1; r = '42'":                       42.0,
	"r := '0x' ? 1 : 2":                      2,
	"r := 0 ? 'a' : -1 ? 'b' : 'c'":          "b",
	"r := a := 3":                            3,
	"a := 1; r := a + (a := 5) + a":          11.0,
	"r := 0; false && (r = 1)":               1,
	"r := 0; true ? (r += 1) : (r += 10)":    1,
	"r := 1; r == 1 ? (r = 2) : (r = 3)":     2,
	"@g := 4; r := g":                        4,
	"type := 1; range := 2; r := type+range": 3.0,
	"len := 1; self := 2; r := len + self":   3.0,
	"r := 9007199254740993":                  9007199254740993,
}

func TestScriptsComputeAsInTheirOwnLanguage(t *testing.T) {
	for code, want := range results {
		t.Run(code, func(t *testing.T) {
			source, err := load(format4(tree("Main", "<Sequence>"+script(code)+"<Stay/></Sequence>")), colours)
			require.NoError(t, err)
			for _, source := range andConverted(t, source) {
				test := bttest.New(t)
				test.Task("Stay")
				test.Start(source)
				test.Step(1)
				test.AssertRunning("Stay")
				assert.Equal(t, want, test.Var("r"), source.String())
			}
		})
	}
}

var badScripts = map[string]string{
	"":                             "code: column 1: expected a value",
	"r := 'a' * 2":                 `"a" is not a number`,
	"r := 'abc' == 3":              `"abc" is not a number`,
	"r := 'a' && true":             `"a" is neither true nor false`,
	"r := 1 .. 2":                  ".. needs a text on one side",
	"r := 1.5 & 1":                 "1.5 is not a whole number",
	"r := 1; r = 2.5":              "2.5 is not a whole number",
	"r := 'a'; r = 1":              "r holds a text, so it cannot be given a number",
	"RED := 2":                     "RED is a member of an enum",
	"r := 99999999999999999999":    "is too large",
	"r := 1; 0 < 1 < (r := 2)":     "an assignment cannot stand late in a chain",
	strings.Repeat("(", 100):       "at most 64 deep",
	"'" + longText + "'.." + "'a'": "at most 4096 bytes",
}

var longText = strings.Repeat("x", 5000)

func TestBadScripts(t *testing.T) {
	for code, want := range badScripts {
		_, err := load(format4(tree("Main", "\n"+script(code))), colours)
		assert.ErrorContains(t, err, "t.xml:2: Main/Script: code: ", code)
		assert.ErrorContains(t, err, want, code)
	}
}

func TestScriptsAreLimited(t *testing.T) {
	chain := "x"
	for range 20 { // each middle operand is written twice
		chain = "0<(" + chain + ")<1"
	}
	for xml, want := range map[string]string{
		script(chain): "at most 4096 bytes",
		strings.Repeat(script(strings.Repeat("a+1;", 15_000)), 9): "longer than 512 KiB in all",
		strings.Repeat(script(strings.Repeat("a=1;", 15_000)), 3): "more than 30000 nodes",
	} {
		check := budget.Start(t, len(xml))
		_, err := load(format4(tree("Main", "<Sequence>"+xml+"</Sequence>")))
		assert.ErrorContains(t, err, want)
		check()
	}
}

// A script that is read must also run, before and after conversion.
func FuzzScript(f *testing.F) {
	for code := range results {
		f.Add(code, "r > 1")
	}
	for code := range badScripts {
		f.Add("r := 1", code)
	}
	f.Fuzz(func(t *testing.T, code, test string) {
		defer budget.Start(t, len(code)+len(test))()
		source, err := load(format4(tree("Main", "<Sequence>"+script(code)+`<A _while="`+escape(test)+`"/></Sequence>`)), colours)
		if err != nil {
			return
		}
		var traces [2][]bttest.Frame
		for i, source := range andConverted(t, source) {
			simulation, err := bttest.Simulate(source, &bttest.Script{Frames: 3})
			require.NoError(t, err)
			for frame := range simulation.Frames() {
				traces[i] = append(traces[i], frame)
			}
		}
		require.Equal(t, traces[0], traces[1])
	})
}
