package inspector

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newEditor(t *testing.T, options ...Option) *Inspector {
	in, err := Edit(filepath.Join(t.TempDir(), "new.json"), nil, options...)
	require.NoError(t, err)
	return in
}

func TestOnlyThePageItselfIsAnswered(t *testing.T) {
	in := newEditor(t, Hosts("devbox"))
	for _, c := range []struct {
		method, url, header, value string
		status                     int
	}{
		{"GET", "http://localhost:7070/", "", "", 200},
		{"GET", "http://127.0.0.1:7070/main.js", "", "", 200},
		{"GET", "http://[::1]:7070/", "", "", 200},
		{"GET", "http://DevBox/", "", "", 200},
		{"GET", "http://other.example/", "", "", 403},
		{"POST", "http://localhost.other.example/api/setup", "", "", 403},
		{"POST", "http://localhost:7070/api/setup", "Sec-Fetch-Site", "same-origin", 200},
		{"POST", "http://localhost:7070/api/setup", "Sec-Fetch-Site", "same-site", 403},
		{"POST", "http://localhost:7070/api/save", "Sec-Fetch-Site", "cross-site", 403},
		{"POST", "http://localhost:7070/api/open", "Origin", "http://localhost:8080", 403},
		{"POST", "http://localhost:7070/api/open", "Origin", "null", 403},
		{"GET", "http://localhost:7070/api/setup", "", "", 404},
	} {
		r, w := httptest.NewRequest(c.method, c.url, strings.NewReader("{}")), httptest.NewRecorder()
		if c.header != "" {
			r.Header.Set(c.header, c.value)
		}
		in.ServeHTTP(w, r)
		assert.Equal(t, c.status, w.Code, c)
		if c.status == 200 {
			assert.Contains(t, w.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'")
		}
	}
}

func TestBadRequests(t *testing.T) {
	in := newEditor(t)
	refused(t, in, "open", map[string]string{"name": strings.Repeat("a", maxRequest)}, http.StatusRequestEntityTooLarge, "16 MiB")
	refused(t, in, "open", 3, http.StatusBadRequest, "not the JSON")
	for _, action := range []string{"open", "read", "save", "drafts", "draft"} {
		refused(t, in, action, map[string]string{"name": "../new.json"}, http.StatusNotFound, "now has another file")
	}
	refused(t, in, "check", checkRequest{}, http.StatusBadRequest, "no file")
	refused(t, in, "save", replacing(open(t, in, in.files[0].document), "{"), http.StatusUnprocessableEntity, "not valid JSON")
}

func TestListensOnLoopbackUnlessTold(t *testing.T) {
	in := newEditor(t)
	require.ErrorContains(t, in.Listen("7070"), `such as "localhost:7070"`)
	require.NoError(t, in.Listen(":0"))
	defer in.Close()
	assert.Regexp(t, `^http://127\.0\.0\.1:\d+/$`, in.URL())
	require.ErrorContains(t, in.Listen(":0"), "already")

	response, err := http.Get(in.URL())
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
}
