package blueprint

import "strings"

// indenter lays out JSON in one pass. It puts the commas between fields and items.
type indenter struct {
	text []byte
	// written also counts the bytes that were cut from text again.
	written int
}

func (in *indenter) write(parts ...string) {
	for _, part := range parts {
		in.text, in.written = append(in.text, part...), in.written+len(part)
	}
}

// isFirst reports whether a list or object has just been opened.
func (in *indenter) isFirst() bool {
	last := in.text[len(in.text)-1]
	return last == '{' || last == '['
}

func (in *indenter) separate(space string) {
	if !in.isFirst() {
		in.write(",", space)
	}
}

// field adds a field to the current line. Its name needs no escapes.
func (in *indenter) field(name, value string) {
	in.separate(" ")
	in.write(`"`, name, `": `, value)
}

// item begins a field or element on a line of its own.
func (in *indenter) item(level int, parts ...string) {
	in.separate("")
	in.write("\n", strings.Repeat("  ", level))
	in.write(parts...)
}

// end closes a list or object of items, on a line of its own unless it is empty.
func (in *indenter) end(level int, bracket string) {
	if !in.isFirst() {
		in.write("\n", strings.Repeat("  ", level))
	}
	in.write(bracket)
}
