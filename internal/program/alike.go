package program

import "slices"

// KeepsStateOf reports whether an agent's cursors and frames on another program would mean the same on this one.
// Both have been laid out, and each node stands for the one with its index.
func (p *Program) KeepsStateOf(old *Program) bool {
	return slices.Equal(p.Insts, old.Insts) && slices.Equal(p.names, old.names) && slices.Equal(p.Events, old.Events) &&
		p.Watchful == old.Watchful && p.Uninterruptible == old.Uninterruptible &&
		slices.EqualFunc(p.Info, old.Info, func(a, b Info) bool {
			return a.ID == b.ID && a.Kind == b.Kind && a.Leaf == b.Leaf && a.State == b.State
		}) &&
		slices.EqualFunc(p.Frames, old.Frames, func(a, b Frame) bool { return a.Call == b.Call && a.Type == b.Type }) &&
		slices.EqualFunc(p.Variables, old.Variables, func(a, b *Variable) bool {
			return a.ID == b.ID && a.Type == b.Type && a.Frame == b.Frame && a.Offset == b.Offset
		})
}
