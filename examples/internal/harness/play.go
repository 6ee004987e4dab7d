package harness

import (
	"context"
	"os"
	"os/signal"
	"time"
)

// play is the game loop. It returns the number of frames that it ran, which
// is fewer than asked for after Ctrl-C.
func play(game *Game, o options, camera *camera, server *server) (frames int, err error) {
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ticker := time.NewTicker(time.Second / Rate)
	defer ticker.Stop()

	endless := game.RealTime && !o.given["frames"]
	for ; (endless || frames < o.frames) && interrupt.Err() == nil; frames++ {
		if game.RealTime {
			<-ticker.C
		}
		for server.holds() {
			if <-ticker.C; interrupt.Err() != nil {
				return frames, nil
			}
		}
		if err := game.Update(); err != nil {
			return frames, err
		}
		camera.see(frames)
	}
	return frames, nil
}
