package inspector

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func TestSmallRequestsCannotAskForMuch(t *testing.T) {
	in := newEditor(t)
	children := func(count int, child string) string {
		return `{"trees": [{"uid": 1, "root": {"kind": "sequence", "children": [` + strings.Repeat(child+",", count) + child + `]}}`
	}
	long := strings.Repeat("x", 1<<20)
	for _, c := range []struct {
		request string
		status  int
		want    string
	}{
		{children(5_000_000, "{}") + "]}", http.StatusRequestEntityTooLarge, "more than 1500000 values"},
		{children(100_000, "{}") + "]}", http.StatusUnprocessableEntity, "more than 60000 nodes"},
		{children(20_000, `{"kind":"subtree","calls":2}`) + `, {"uid": 2, "name": "` + long + `"}]}`, http.StatusUnprocessableEntity, "larger than 8 MiB"},
	} {
		check := budget.Start(t, len(c.request))
		refused(t, in, "export", json.RawMessage(c.request), c.status, c.want)
		check()
	}
}

func TestTheLargestFileFitsARequest(t *testing.T) {
	const leaf = `{"task": "GoTo", "ports": {"a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "f": 1, "g": 1}}`
	in := edit(t, writeFile(t, t.TempDir(), "t.json", `{"version": 1, "name": "t", "root": {"sequence": [`+strings.Repeat(leaf+",", 29_990)+leaf+`]}}`))
	assert.Empty(t, call[[]problem](t, in, "check", open(t, in, "t")))
}

func TestThePageIsToldOfFewAndShortProblems(t *testing.T) {
	in := newEditor(t)
	d := open(t, in, "new")
	d.Trees[0].Name = strings.Repeat("x", 10_000)
	d.Trees[0].Root = &wireNode{Kind: "sequence", Children: slices.Repeat([]wireNode{{Kind: "idle"}}, 2000)}
	d.Trees = append(d.Trees, wireTree{UID: 2, Name: "spare", Root: &wireNode{Kind: "sequence"}})
	problems := call[[]problem](t, in, "check", d)
	assert.LessOrEqual(t, len(problems), maxProblems)
	assert.True(t, slices.ContainsFunc(problems, func(p problem) bool { return !p.Warning }))
	assert.False(t, slices.ContainsFunc(problems, func(p problem) bool { return len(p.Tree) > 2*longestProblem }))
}

func TestFormsOfTypesThatDoubleStaySmall(t *testing.T) {
	types := []string{`"T0": {"shape": "struct"}`}
	for i := range 6 {
		fields := strings.ReplaceAll(`{"name": "A", "type": "#"}, {"name": "B", "type": "#"}, {"name": "C", "type": "#"}, {"name": "D", "type": "#"}`, "#", fmt.Sprint("T", i))
		types = append(types, fmt.Sprintf(`"T%d": {"shape": "struct", "fields": [%s]}`, i+1, fields))
	}
	uses := strings.Repeat(`{"name": "U", "type": "T6"},`, 2000) + `{"name": "U", "type": "T6"}`
	for _, rest := range []string{`"components": [` + uses + `]`, `"leaves": [{"name": "L", "kind": "task", "ports": [` + uses + `]}]`} {
		check := budget.Start(t, len(rest))
		var catalogue blueprint.Catalogue
		require.NoError(t, catalogue.UnmarshalJSON([]byte(`{"version": 1, "types": {`+strings.Join(types, ",")+`}, `+rest+`}`)))
		in, err := Edit(filepath.Join(t.TempDir(), "new.json"), &catalogue)
		require.NoError(t, err)
		reply := post(in, "setup", struct{}{})
		assert.Equal(t, http.StatusOK, reply.Code)
		assert.Less(t, reply.Body.Len(), 2*roomForFields)
		check()
	}
}
