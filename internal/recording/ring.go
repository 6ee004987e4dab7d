package recording

import (
	"iter"
	"slices"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
)

// The bounds of a ring's size, in bytes.
const (
	MinSize = 64 << 10
	MaxSize = 1 << 30
)

// Ring holds as many of the latest frames as fit. Writing takes no notice of what it overwrites: readers work that out.
type Ring struct {
	words []uint32
	// ends is a ring too, with an entry for each frame that has ended.
	ends []frameEnd
	// at is the place of the next word.
	extent
	at int
	// reached is the furthest extent before any rewind. history is nil until a mark is made.
	reached extent
	history *history
	// versions are those that a frame in the ring may name, oldest first. current are by the index of their tree.
	versions, current []*version
	// spill is room for a record that wraps round.
	spill []uint32
}

type frameEnd struct {
	written int64
	time    time.Duration
}

// version is a tree with the frames in which it was current, counted from the start.
type version struct {
	compiled *exec.Tree
	Span
}

// NewRing returns one that takes so many bytes, a sixteenth of them for the list of frames.
func NewRing(size int, trees []*exec.Tree) *Ring {
	ends := size / 16 / int(unsafe.Sizeof(frameEnd{}))
	r := &Ring{words: make([]uint32, (size-size/16)/4), ends: make([]frameEnd, ends)}
	for at := 0; at < len(r.words); at += 1024 {
		r.words[at] = 1 // the system supplies each page now, and not in the middle of a frame
	}
	r.Restart(trees)
	return r
}

// Restart forgets all that was recorded.
func (r *Ring) Restart(trees []*exec.Tree) {
	*r = Ring{words: r.words, ends: r.ends, spill: r.spill}
	r.Follow(trees)
}

// Follow takes note of the trees that are new, or have been replaced. They are listed by index.
func (r *Ring) Follow(trees []*exec.Tree) {
	for _, tree := range trees {
		r.Meet(tree)
	}
}

// Meet is [Ring.Follow] for one tree.
func (r *Ring) Meet(tree *exec.Tree) {
	for int(tree.Index) >= len(r.current) {
		r.current = append(r.current, nil)
	}
	if old := r.current[tree.Index]; old != nil && old.compiled == tree {
		return
	} else if old != nil {
		old.Until, old.IsReplaced = r.ended, true
	}
	r.current[tree.Index], r.history = &version{compiled: tree, Span: Span{From: r.ended}}, nil
	r.versions = append(slices.DeleteFunc(r.versions, r.isForgotten), r.current[tree.Index])
}

func (r *Ring) isForgotten(v *version) bool {
	return v.IsReplaced && v.Until < r.ended && !r.holds(v.Until)
}

// Write adds a record to the frame that is under way or, between two, to the next.
func (r *Ring) Write(agent agents.Entity, tree *exec.Tree, notes []exec.Note) {
	if room := r.words[r.at:]; roomFor(notes) < len(room) {
		length := encode(room, agent, uint32(tree.Serial), notes)
		r.at, r.written = r.at+length, r.written+int64(length)
		return
	}
	r.spill = appendRecord(r.spill[:0], agent, tree, notes)
	for rest := r.spill; len(rest) > 0; {
		length := copy(r.words[r.at:], rest)
		r.at, r.written, rest = (r.at+length)%len(r.words), r.written+int64(length), rest[length:]
	}
}

func appendRecord(words []uint32, agent agents.Entity, tree *exec.Tree, notes []exec.Note) []uint32 {
	words = slices.Grow(words, roomFor(notes))
	return words[:len(words)+encode(words[len(words):cap(words)], agent, uint32(tree.Serial), notes)]
}

// EndFrame ends the one that began at a time.
func (r *Ring) EndFrame(began time.Duration) {
	*r.end(r.ended) = frameEnd{r.written, began}
	r.ended++
}

func (r *Ring) end(frame int64) *frameEnd { return &r.ends[frame%int64(len(r.ends))] }

func (r *Ring) start(frame int64) int64 {
	if frame == 0 {
		return 0
	}
	return r.end(frame - 1).written
}

// holds reports whether all of a frame is still there.
func (r *Ring) holds(frame int64) bool {
	furthest := r.furthest()
	return frame >= 0 && furthest.ended-frame < int64(len(r.ends)) && furthest.written-r.start(frame) <= int64(len(r.words))
}

// newest returns the last frame that has ended, or the next if anything has happened since.
func (r *Ring) newest() int64 {
	isNew := func(v *version) bool { return v.From == r.ended }
	if r.ended == 0 || r.written > r.start(r.ended) || slices.ContainsFunc(r.versions, isNew) {
		return r.ended
	}
	return r.ended - 1
}

// Span returns the numbers of the first and last frames that [Ring.Copy] would have.
func (r *Ring) Span(clock agents.Reading) (first, last int64) {
	last = r.newest()
	for low, high := int64(0), last; ; {
		if middle := (low + high) / 2; low == high {
			return low + clock.Frame - r.ended, last + clock.Frame - r.ended
		} else if r.holds(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
}

// Backward yields the frames, newest first. They are good until the next write.
func (r *Ring) Backward(clock agents.Reading) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for frame := r.newest(); r.holds(frame); frame-- {
			end := frameEnd{r.written, clock.Now}
			if frame < r.ended {
				end = *r.end(frame)
			}
			from, length := int(r.start(frame)%int64(len(r.words))), int(end.written-r.start(frame))
			words := r.words[from:min(from+length, len(r.words))]
			if len(words) < length {
				words = slices.Concat(words, r.words[:length-len(words)])
			}
			if !yield(Frame{frame + clock.Frame - r.ended, end.time, words}) {
				return
			}
		}
	}
}

// Trees yields the versions that the frames may name, oldest first.
func (r *Ring) Trees(clock agents.Reading) iter.Seq2[*exec.Tree, Span] {
	return func(yield func(*exec.Tree, Span) bool) {
		for _, v := range r.versions {
			span := v.Span
			if span.From += clock.Frame - r.ended; span.IsReplaced {
				span.Until += clock.Frame - r.ended
			}
			if !r.isForgotten(v) && !yield(v.compiled, span) {
				return
			}
		}
	}
}

// Copy returns the frames and trees, without the present. It shares the frames that it can with an earlier copy of the same run, if that is not nil.
func (r *Ring) Copy(clock agents.Reading, earlier *Recording) *Recording {
	rec := &Recording{}
	for frame := range r.Backward(clock) {
		if earlier != nil && earlier.First() <= frame.Number && frame.Number < earlier.Last() {
			frame = earlier.Frames[frame.Number-earlier.First()]
		} else {
			frame.words = slices.Clone(frame.words)
		}
		rec.Frames = append(rec.Frames, frame)
	}
	if slices.Reverse(rec.Frames); rec.Frames == nil { // one frame has filled the ring
		rec.Frames = []Frame{{Number: r.newest() + clock.Frame - r.ended, Time: clock.Now}}
	}
	for compiled, span := range r.Trees(clock) {
		tree := Describe(compiled)
		tree.Span, rec.Trees = span, append(rec.Trees, tree)
	}
	return rec
}
