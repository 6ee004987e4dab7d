package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/internal/tools/budget"
)

var faults = map[string]string{
	"[\n\"Gr\xf6\xdfe\"]":   "2: " + notUTF8,
	"{\n\n\"\xe9\": 1}":     "3: " + notUTF8,
	"\xff\xfe[\x00]\x00":    "1: " + notUTF8,
	"[\x00]\x00":            "1: " + notUTF8,
	"\n\n[1,\n\n]":          "3: not valid JSON: there is a comma before the closing ]",
	"[\"é":                  "1: not valid JSON: the file ends before its last bracket is closed",
	"[1\n2]":                "2: not valid JSON: invalid character '2' after array element",
	"{\"\": 1,\n\"\" 2}":    `2: field "" is given twice; the first is on line 1`,
	"{\"\": 1,\n2}":         "2: not valid JSON: invalid character '2' looking for beginning of object key string",
	"[]\n\n/* the end */\n": "3: not valid JSON: comments are not allowed",
}

func TestFaultsHaveTheirLines(t *testing.T) {
	for text, want := range faults {
		_, err := Parse([]byte(text))
		require.NotNil(t, err, text)
		assert.Equal(t, want, fmt.Sprintf("%d: %s", err.Line, err.Message), text)
	}
}

func TestLimitsAreExact(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	list := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	for _, c := range []struct{ within, beyond, want string }{
		{nested(MaxNesting), nested(MaxNesting + 1), "lists and objects are nested more than 500 deep"},
		{list(MaxValues), list(MaxValues + 1), "the file has more than 300000 values"},
	} {
		_, err := Parse([]byte(c.within))
		assert.Nil(t, err)
		_, err = Parse([]byte(c.beyond))
		assert.Equal(t, &Error{1, c.want}, err)
	}
}

// Within the limits, the lenient parser reads exactly what encoding/json does of UTF-8 text.
func FuzzParse(f *testing.F) {
	for text := range faults {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"a": [1e3, null, true, "\u00e9"], "a": {}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		defer budget.Start(t, len(data))()
		got, fault := ParseLenient(data)
		if data = TrimMark(data); !json.Valid(data) || !utf8.Valid(data) {
			require.NotNil(t, fault)
			return
		}
		if fault != nil {
			require.Contains(t, fault.Message, "more than")
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&want))
		require.Equal(t, want, got.Any())
	})
}
