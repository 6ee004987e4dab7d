package inspector

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

const frame = time.Second / 50

func post(h http.Handler, action string, request any) *httptest.ResponseRecorder {
	body, _ := json.Marshal(request)
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest("POST", "http://localhost/api/"+action, bytes.NewReader(body)))
	return w
}

func call[Reply any](t *testing.T, h http.Handler, action string, request any) (reply Reply) {
	t.Helper()
	w := post(h, action, request)
	require.Equal(t, http.StatusOK, w.Code, w.Body.String())
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &reply))
	return reply
}

func refused(t *testing.T, h http.Handler, action string, request any, status int, why string) {
	t.Helper()
	w := post(h, action, request)
	require.Equal(t, status, w.Code, w.Body.String())
	require.Contains(t, w.Body.String(), why)
}

func open(t *testing.T, h http.Handler, name string) document {
	t.Helper()
	return call[document](t, h, "open", map[string]string{"name": name})
}

// checkText returns the problems of a document that has this text.
func checkText(t *testing.T, h http.Handler, d document, text string) []problem {
	t.Helper()
	return call[checked](t, h, "check", checkRequest{d.Name, []fileText{{d.File.Path, text}}}).Problems
}

func replacing(d document, text string) saveRequest {
	return saveRequest{d.Name, []fileEdit{{Version: d.File.Version, Text: text}}}
}

func writeFile(t *testing.T, folder, name, text string) string {
	path := filepath.Join(folder, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// testGame runs in the virtual time of package synctest.
type testGame struct {
	*Inspector
	world ecs.World
	ai    *bttask.Plugin
	// ownFrames counts the runs of the game's own systems.
	ownFrames int64
}

func newTestGame() *testGame {
	g := &testGame{world: ecs.NewWorld()}
	g.ai = bttask.New(&g.world, bttask.Rate(50))
	return g
}

func (g *testGame) spawn(t *testing.T, source *blueprint.Tree, agents int) (all []ecs.Entity) {
	tree := g.ai.MustCompile(source)
	for range agents {
		all = append(all, g.world.NewEntity())
		require.NoError(t, g.ai.Start(all[len(all)-1], tree))
	}
	return all
}

// run updates the game on a goroutine of its own until the test ends.
func (g *testGame) run(t *testing.T, options ...Option) {
	var err error
	g.Inspector, err = New(g.ai, options...)
	require.NoError(t, err)
	done := make(chan struct{})
	t.Cleanup(func() { <-done })
	go func() {
		defer close(done)
		for t.Context().Err() == nil {
			if !g.Paused() {
				g.ownFrames++
			}
			g.ai.Update(&g.world)
			time.Sleep(frame)
		}
	}()
}

// between runs a function between two frames.
func (g *testGame) between(t *testing.T, f func()) {
	require.NoError(t, g.game.do(t.Context(), func() error { f(); return nil }))
}

// pollFor polls as a page does, for a time or until a breakpoint is hit.
func (g *testGame) pollFor(t *testing.T, d time.Duration, request pollRequest) snapshot {
	if request.Introduction == nil {
		request.Introduction = map[string]json.RawMessage{}
	}
	for end := time.Now().Add(d); ; {
		if s := call[snapshot](t, g, "poll", request); s.Pause != nil && s.Pause.Hit != nil || time.Now().After(end) {
			return s
		}
	}
}

// breakAt returns a breakpoint in the version of a tree that the game runs now.
func (g *testGame) breakAt(t *testing.T, tree, node string, agent agentID) []breakpointRequest {
	return []breakpointRequest{{1, tree, g.pollFor(t, 0, pollRequest{Tree: tree}).Census.Version, node, agent}}
}

func (g *testGame) order(t *testing.T, order string) {
	call[struct{}](t, g, "command", map[string]string{"order": order})
}
