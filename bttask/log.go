package bttask

import (
	"context"
	"log/slog"
)

// Log returns a function for [Plugin.Observe] that writes each step to a logger.
// The message is the step's [StepEvent]; attributes that would be empty are left out.
func Log(logger *slog.Logger, level slog.Level) func(Step) {
	ctx := context.Background()
	return func(s Step) {
		if !logger.Enabled(ctx, level) {
			return
		}
		attrs := []slog.Attr{slog.Int64("frame", s.Frame), slog.Duration("clock", s.Time), slog.Uint64("agent", uint64(s.Agent.ID()))}
		for _, text := range [...][2]string{
			{"tree", s.Tree.Name()}, {"node", s.Node}, {"kind", string(s.Kind)}, {"name", s.Name},
			{"outcome", string(s.Outcome)}, {"reason", string(s.Reason)}, {"cause", s.Cause},
		} {
			if text[1] != "" {
				attrs = append(attrs, slog.String(text[0], text[1]))
			}
		}
		logger.LogAttrs(ctx, level, string(s.Event), attrs...)
	}
}
