package pagetest

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

var seeds = flag.Int("seeds", 2, "how many runs of random edits to make; every other one is in a folder")

// template is a file with values that a careless editor would respell. Each <slot> is something that the test edits.
const template = `{
  "$schema": "tree.schema.json",
  "version": 1,
  "name": "<main>",
  "variables": [
    {"name": "<first>", "initial": {"$duration": "<pause>s"}},
    {"name": "<second>", "initial": {"$int": <laps>}},
    {"name": "pace", "type": "float32", "initial": {"$float32": 1.50}},
    {"name": "none", "initial": null}
  ],
  "root": {"id": "top", "note": "<&> \"守\"\n", "sequence": [
    {"task": "Say", "ports": {"a": {"$text": "<text>"}, "b": "{<second>.X}", "c": {"Y": 1e-7, "X": 18446744073709551615}, "d": {"$literal": "{first}"}}},
    {"timeout": "{<first>}", "do": {"subtree": "<sub>", "name": "Label", "ports": {"<own>": {"$uint8": 7}}}},
    {"machine": [
      {"state": "<walk>", "do": {"task": "Walk", "ports": {"for": {"$duration": "90s"}}}, "edges": [
        {"on": "*", "to": "<rest>", "after": "0.50s"}
      ]},
      {"state": "<rest>", "do": {"task": "Rest"}, "edges": [
        {"when": {"event": "alarm"}, "to": "<walk>"},
        {"on": "*", "to": "<rest>"}
      ]}
    ]}<extra>
  ]},
  "subtrees": [
    {
      "name": "<sub>",
      "variables": [
        {"name": "<own>", "keep": true}
      ],
      "root": {"compare": "{<own>}", "operator": "<", "right": 2.0}
    },
    {
      "name": "spare",
      "root": null
    }
  ]
}
`

// folderTemplates add a tree and constants in files of their own.
var folderTemplates = texts{
	"tree.json": strings.NewReplacer(
		`"<main>",`, `"<main>",`+"\n  "+`"constants": ["tuning.json"],`,
		`{"machine"`, `{"subtree": "<far>", "name": "Far", "ports": {"<span>": {"$expr": "2*<Gap> + <Odds>[0].Rest"}}},`+"\n    "+`{"machine"`,
	).Replace(template),
	"lib/far.json": `{
  "version": 1,
  "name": "<far>",
  "constants": ["../tuning.json"],
  "variables": [
    {"name": "<span>"}
  ],
  "root": {"wait": "{<span>}", "upTo": "{<Gap>}"}
}
`,
	"tuning.json": `{
  "version": 1,
  "constants": {
    "<Gap>": {"$duration": "0.50s"},
    "<Odds>": [
      {"Rest": "1.0s", "At": {"Y": 1.50, "X": <cell>}},
      {"Serial": 18446744073709551615, "Rest": "12"}
    ]
  }
}
`,
}

type slots map[string]string

func (s slots) fill(templates texts) texts {
	var pairs []string
	for name, value := range s {
		pairs = append(pairs, "<"+name+">", value)
	}
	return templates.replaced(pairs...)
}

// session edits through the page, and keeps its own account of what the file should hold.
type session struct {
	editor
	templates texts
	folder    string
	// steps has an entry for each step of the page's history, and at is the present one.
	steps   []slots
	at      int
	written texts
	serial  int
}

func (s *session) isFolder() bool { return len(s.templates) > 1 }

func (s *session) expected() texts { return s.now().fill(s.templates) }

func (s *session) isEdited() bool { return !maps.Equal(s.expected(), s.written) }

func (s *session) now() slots { return s.steps[s.at] }

func (s *session) step(slot, value string) {
	next := maps.Clone(s.now())
	next[slot] = value
	s.steps, s.at = append(s.steps[:s.at+1], next), s.at+1
}

// pass records a step at which the file is not predicted, and at which undoing does not stop.
func (s *session) pass() { s.step("passing", "yes") }

func (s *session) arrive(slot, value string) {
	s.step(slot, value)
	delete(s.now(), "passing")
}

func (s *session) fresh() string {
	s.serial++
	return strconv.Itoa(10 + s.serial)
}

func (s *session) retype(slot, input, suffix string) {
	value := s.fresh()
	s.typeOver(input, value+suffix)
	s.step(slot, value)
}

// rename goes by way of a name that is taken, and leaves the input in between.
func (s *session) rename(slot, taken string, reach func() (input string)) {
	s.typeOver(reach(), taken)
	s.pass()
	s.leave()
	name := slot + s.fresh()
	s.typeOver(reach(), name)
	s.arrive(slot, name)
}

// leave goes back to the form of the main tree, by way of another.
func (s *session) leave() {
	if s.isFolder() {
		s.click(listed("tree.json"))
	} else {
		s.click(query("#trail button"))
	}
}

func (s *session) travel(direction int, key string) {
	for next := s.at + direction; next >= 0 && next < len(s.steps); next += direction {
		s.press(key, ctrl)
		if s.at = next; s.now()["passing"] == "" {
			return
		}
	}
}

func (s *session) save() {
	if s.isEdited() {
		s.editor.save(filepath.Join(s.folder, "tree.json"))
		s.written = s.expected()
	}
	require.Equal(s.t, s.written, textsIn(s.t, s.folder))
}

func (s *session) folderActions() []func() {
	in := func(file, input string) func() string {
		return func() string {
			s.click(listed(file))
			return input
		}
	}
	return []func(){
		func() { s.rename("far", s.now()["main"], in("lib/far.json", named("tree name"))) },
		func() { s.rename("span", s.now()["Gap"], in("lib/far.json", variable(0))) },
		func() { s.rename("Gap", s.now()["Odds"], in("tuning.json", constant(0))) },
		func() { s.rename("Odds", s.now()["Gap"], in("tuning.json", constant(1))) },
		func() { s.retype("cell", in("tuning.json", named(s.now()["Odds"]+".0.At.X"))(), "") },
	}
}

func (s *session) actions() []func() {
	inMain := func(input string) func() string { return func() string { return input } }
	inSubtree := func(input string) func() string {
		return func() string {
			s.click(card("Label"))
			s.press(kb.Enter)
			return input
		}
	}
	stateOf := func(task string) func() string {
		return func() string {
			s.click(card(task))
			s.press(kb.ArrowLeft)
			return named("name")
		}
	}
	return []func(){
		func() { s.retype("pause", `$$('[name=initial]')[0]`, "s") },
		func() { s.retype("laps", `$$('[name=initial]')[1]`, "") },
		func() { s.click(card("Say")); s.retype("text", named("a"), "") },
		func() { s.rename("main", "spare", inMain(named("tree name"))) },
		func() { s.rename("sub", "spare", inSubtree(named("tree name"))) },
		func() { s.rename("own", kb.Backspace, inSubtree(variable(0))) },
		func() { s.rename("first", s.now()["second"], inMain(variable(0))) },
		func() { s.rename("second", s.now()["first"], inMain(variable(1))) },
		func() { s.rename("walk", s.now()["rest"], stateOf("Walk")) },
		func() { s.rename("rest", kb.Backspace, stateOf("Rest")) },
		func() {
			stateOf("Rest")()
			s.press("x", ctrl)
			s.pass()
			s.click(card("Machine"))
			s.press("v", ctrl)
			s.arrive("rest", s.now()["rest"])
		},
		func() {
			if s.now()["extra"] == "" {
				s.click(card("Sequence"))
				s.click(entry("fail"))
				s.step("extra", ",\n    {\"fail\": []}")
			} else {
				s.click(card("Fail"))
				s.press(kb.Delete)
				s.step("extra", "")
			}
		},
		func() { s.travel(-1, "z") },
		func() { s.travel(-1, "z"); s.travel(-1, "z"); s.travel(1, "y") },
		func() { s.travel(1, "y") },
		s.save, s.save, s.server.restart,
		func() {
			// The page is closed with its work unsaved, and the command is started again.
			isDraft := s.isEdited()
			require.NoError(s.t, s.navigate("about:blank"))
			s.server.restart()
			s.open(s.server.url)
			s.steps, s.at = []slots{s.now()}, 0
			if isDraft {
				s.click(choice("Restore it"))
			}
		},
	}
}

func TestRandomEditsChangeNothingElse(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			first := slots{"pause": "2", "laps": "3", "text": "007", "cell": "4", "extra": ""}
			for _, name := range []string{"main", "first", "second", "sub", "own", "walk", "rest", "far", "span", "Gap", "Odds"} {
				first[name] = name
			}
			s := &session{templates: texts{"tree.json": template}, steps: []slots{first}}
			if seed%2 == 1 {
				s.templates = folderTemplates
			}
			s.written = s.expected()
			s.folder = newFolder(t, s.written)
			path, more := filepath.Join(s.folder, "tree.json"), []func(){}
			if s.isFolder() {
				path, more = s.folder, s.folderActions()
			}
			s.editor = edit(t, inChromium(t), path)
			s.leave()
			actions := append(s.actions(), more...)
			// Each action comes once, in any order, and then some come again.
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(3 * len(actions) / 2) {
				actions[i%len(actions)]()
				s.leave()
				_, text := s.download(command("download"))
				require.Equal(t, s.expected()["tree.json"], text, "after action %d", i%len(actions))
				require.Equal(t, s.written, textsIn(t, s.folder))
			}
			s.save()
		})
	}
}
