package harness

import (
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"

	"github.com/archebt/arche-bt/inspector"
)

// server shows a game in the inspector, with a page for each world. It is nil without -serve.
type server struct {
	// worlds has one stage of each.
	worlds     []Stage
	inspectors []*inspector.Inspector
}

func newServer(game *Game, address string, out io.Writer) (*server, error) {
	if address == "" {
		return nil, nil
	}
	game.RealTime = true
	s := &server{}
	for _, stage := range game.Stages {
		if slices.ContainsFunc(s.worlds, stage.sharesWorld) {
			continue
		}
		views := slices.DeleteFunc(slices.Clone(game.Stages), func(other Stage) bool { return !stage.sharesWorld(other) })
		options := []inspector.Option{inspector.Files(game.Files...), arena(views)}
		if len(s.inspectors) > 0 {
			options = append(options, inspector.SharePause(s.inspectors[0]))
		}
		in, err := inspector.Serve(stage.AI, laterPort(address, len(s.worlds)), options...)
		if err != nil {
			s.close()
			return nil, fmt.Errorf("-serve: %w", err)
		}
		s.worlds, s.inspectors = append(s.worlds, stage), append(s.inspectors, in)
	}
	for i, in := range s.inspectors {
		if len(s.worlds) > 1 {
			fmt.Fprintf(out, "%s: ", s.worlds[i].Title)
		}
		fmt.Fprintf(out, "The inspector is at %s\n", in.URL())
	}
	return s, nil
}

func (s Stage) sharesWorld(other Stage) bool { return s.AI == other.AI }

// laterPort leaves alone port 0, and what the inspector will refuse with a better message.
func laterPort(address string, by int) string {
	host, port, _ := net.SplitHostPort(address)
	if first, _ := strconv.Atoi(port); first != 0 {
		return net.JoinHostPort(host, strconv.Itoa(first+by))
	}
	return address
}

// holds reports whether the game is paused. It then serves the pages, with updates that do nothing else.
func (s *server) holds() bool {
	if s == nil || !s.inspectors[0].Paused() {
		return false
	}
	for _, stage := range s.worlds {
		stage.AI.Update(stage.World)
	}
	return true
}

func (s *server) close() {
	if s == nil {
		return
	}
	for _, in := range s.inspectors {
		_ = in.Close() // the program is ending
	}
}
