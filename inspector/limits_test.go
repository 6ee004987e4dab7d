package inspector

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/tools/budget"
)

func TestSmallRequestsCannotAskForMuch(t *testing.T) {
	in := newEditor(t)
	for _, c := range []struct {
		action string
		files  int
		status int
		want   string
	}{
		{"check", 5_000_000, http.StatusRequestEntityTooLarge, "more than 1500000 values"},
		{"read", 1000, http.StatusBadRequest, "at most 256 files"},
	} {
		request := fmt.Sprintf(`{"name": %q, "files": [%s{}]}`, in.files[0].document, strings.Repeat("{},", c.files))
		check := budget.Start(t, len(request))
		refused(t, in, c.action, json.RawMessage(request), c.status, c.want)
		check()
	}
}

func TestTheLargestFileFitsARequest(t *testing.T) {
	const leaf = `{"task": "GoTo", "ports": {"a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "f": 1, "g": 1}}`
	text := `{"version": 1, "name": "t", "root": {"sequence": [` + strings.Repeat(leaf+",", 29_990) + leaf + `]}}`
	in, d := edit(t, writeFile(t, t.TempDir(), "t.json", text))
	assert.Empty(t, checkText(t, in, d, text))
}

func TestThePageIsToldOfFewAndShortProblems(t *testing.T) {
	in := newEditor(t)
	problems := checkText(t, in, open(t, in, in.files[0].document), `{"version": 1, "name": "t",
		"root": {"sequence": [`+strings.Repeat("{\"idle\": []},\n", 2000)+`{"idle": []}]},
		"subtrees": [{"name": "spare", "root": {"reset": "`+strings.Repeat("x", 10_000)+`"}}]}`)
	assert.Len(t, problems, maxProblems)
	assert.False(t, problems[0].Warning)
	assert.LessOrEqual(t, len(problems[0].Message), 2*longestProblem)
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
