package program

import (
	"reflect"
	"strconv"

	"github.com/archebt/arche-bt/internal/base/value"
)

// Frame is the memory of one subtree call, which an agent has only while it is inside that.
// Except in the root's, the first word is kept for the way to the parent frame.
type Frame struct {
	Parent uint16
	// Call is None for the root's frame.
	Call      Index
	Variables []*Variable
	// Type is what a frame is allocated as. It is nil if the root's would be empty.
	Type reflect.Type
}

const wordSize = 8

// BitWords returns how many words hold a bit for each of some children.
func BitWords(children int) int { return int(uint(children+63) / 64) }

// EndWords returns how many hold two such sets and, if they are long, their sizes.
func EndWords(children int) int { return 2*BitWords(children) + min(BitWords(children)-1, 1) }

// RankSize returns the size in bytes of an entry in a ranking of some children.
func RankSize(children int) int { return 1 + min(children/256, 1) }

// wordsOf counts the marks of node i with its own words.
func (p *Program) wordsOf(i Index) int {
	switch children := len(p.Children[i]); p.Marks(i) {
	case DoneMarks:
		return p.Words(i) + BitWords(children)
	case EndMarks:
		return p.Words(i) + EndWords(children)
	case RankMarks:
		return p.Words(i) + ((1+children)*RankSize(children)+wordSize-1)/wordSize
	}
	return p.Words(i)
}

// findFrames gives a frame to each call that has anything to remember while it runs.
func (c *compiler) findFrames() {
	needed := map[Index]bool{}
	for _, v := range c.Variables {
		needed[v.call] = true
	}
	for i := range Index(len(c.Insts)) {
		needed[i] = needed[i] || c.Insts[i].Op == OpCall && c.Info[i].Arguments != nil
		if !c.Is(i, Lasts) && c.wordsOf(i) > 0 || c.Is(i, HasState) {
			needed[c.scopes[i].call] = true
		}
	}
	c.Frames, c.Sites = []Frame{{Call: None}}, make([]Site, len(c.Insts))
	for i := range Index(len(c.Insts)) {
		n, site := &c.Insts[i], &c.Sites[i]
		if parent := c.Info[i].Parent; parent != None {
			if site.Frame = c.Sites[parent].Frame; c.Insts[parent].Op == OpCall && needed[parent] {
				site.Frame = c.Insts[parent].Arg
			}
		}
		if n.Op == OpCall && needed[i] {
			n.Arg = uint16(len(c.Frames))
			c.Frames = append(c.Frames, Frame{Parent: site.Frame, Call: i})
		}
		if c.Marks(i) != NoMarks {
			n.Arg = uint16(c.Words(i))
		}
		if !c.Is(i, Lasts) {
			n.Frame = site.Frame
		}
	}
	for _, v := range c.Variables {
		if v.call != None {
			v.Frame = c.Insts[v.call].Arg
		}
		c.Frames[v.Frame].Variables = append(c.Frames[v.Frame].Variables, v)
	}
}

// layout fills one frame. What holds pointers comes last, as fields that the collector can see.
type layout struct {
	size    uintptr
	fields  []reflect.StructField
	offsets []*uintptr
}

func (l *layout) add(t reflect.Type, offset *uintptr) {
	if value.HasPointers(t) {
		l.fields = append(l.fields, reflect.StructField{Name: "F" + strconv.Itoa(len(l.fields)), Type: t})
		l.offsets = append(l.offsets, offset)
		return
	}
	align := uintptr(t.Align())
	*offset = (l.size + align - 1) / align * align
	l.size = *offset + max(t.Size(), 1) // a value of size zero still needs an address inside the frame
}

func (l *layout) finish() reflect.Type {
	if l.size == 0 && l.fields == nil {
		return nil
	}
	plain := reflect.ArrayOf(int(l.size+wordSize-1)/wordSize, reflect.TypeFor[uint64]())
	if l.fields == nil {
		return plain
	}
	t := reflect.StructOf(append([]reflect.StructField{{Name: "Plain", Type: plain}}, l.fields...))
	for i, offset := range l.offsets {
		*offset = t.Field(i + 1).Offset
	}
	return t
}

// LayOut gives every word, variable and value its place, which makes a program fit to run.
// stateOf returns the type of a leaf that keeps a value, and whether that outlasts its runs.
func (p *Program) LayOut(stateOf func(leaf int) (_ reflect.Type, lasts bool)) {
	layouts := make([]layout, len(p.Frames))
	layouts[0].size = p.overlay(0, 0, layouts)
	for i := range Index(len(p.Insts)) {
		if n := &p.Insts[i]; p.Is(i, Lasts|Holds) {
			n.Memory = uint32(layouts[n.Frame].size)
			layouts[n.Frame].size += uintptr(p.wordsOf(i)) * wordSize
		}
	}
	for _, v := range p.Variables {
		layouts[v.Frame].add(v.Type, &v.Offset)
	}
	for i := range Index(len(p.Insts)) {
		if p.Is(i, HasState) {
			t, lasts := stateOf(p.Info[i].Leaf)
			if lasts {
				p.Insts[i].Frame = 0
			}
			layouts[p.Insts[i].Frame].add(t, &p.Info[i].State)
		}
	}
	for f := range p.Frames {
		p.Frames[f].Type = layouts[f].finish()
	}
}

// overlay places the words that count only while their node runs, from an offset on, and returns
// where they end. Children that never run together share theirs, as a function's blocks share its stack.
func (p *Program) overlay(i Index, offset uintptr, layouts []layout) (end uintptr) {
	n := &p.Insts[i]
	if !p.Is(i, Lasts|Holds) {
		n.Memory = uint32(offset)
		offset += uintptr(p.wordsOf(i)) * wordSize
	}
	if n.Op == OpCall && n.Arg != 0 {
		layouts[n.Arg].size = p.overlay(i+1, wordSize, layouts)
		return offset
	}
	end = offset
	for _, child := range p.Children[i] {
		if end = max(end, p.overlay(child, offset, layouts)); p.Is(i, overlaps) {
			offset = end
		}
	}
	return end
}
