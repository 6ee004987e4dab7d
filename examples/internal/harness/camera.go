package harness

import (
	"bytes"
	"os"
	"time"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/picture"
)

// camera films a game. It is nil without -gif.
type camera struct {
	film   *picture.Film
	clock  *bttask.Plugin
	file   string
	stride int
	shots  int
}

// mostShots bounds a film. A longer run is speeded up to fit; an endless one is cut off.
const mostShots = 400

func newCamera(game *Game, o options) *camera {
	if o.gif == "" {
		return nil
	}
	var panels []picture.Panel
	for _, stage := range game.Stages {
		panels = append(panels, picture.Panel{Title: stage.Title, Size: stage.Size, Draw: stage.Draw})
	}
	stride := max(int(Rate*picture.FrameTime/time.Second), (o.frames-1)/mostShots+1)
	return &camera{film: picture.NewFilm(panels, game.Legend), clock: game.Stages[0].AI, file: o.gif, stride: stride}
}

func (c *camera) see(frame int) {
	if c != nil && frame%c.stride == 0 && c.shots < mostShots {
		c.film.Shoot(c.clock.Now())
		c.shots++
	}
}

func (c *camera) write() error {
	if c == nil {
		return nil
	}
	var data bytes.Buffer
	if err := c.film.Encode(&data); err != nil {
		return err
	}
	return os.WriteFile(c.file, data.Bytes(), 0o666)
}
