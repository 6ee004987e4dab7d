package blueprint

import (
	"strconv"
	"strings"
	"unicode"
)

// Problem is one fault of a tree, or one warning about it.
type Problem struct {
	// Source is where the node is written, if it came from a file.
	Source Source
	// Tree and Node are the name of the tree that holds the node, and the
	// node's ID within that tree. Node is empty if the whole tree is meant.
	Tree, Node string
	// Path leads from the outermost tree to the node, for people to read.
	Path    string
	Message string
	// Warning marks a tree that runs, but hardly as it was meant to.
	Warning bool
}

// Error returns "file:line: path: message", less the parts that are unknown.
func (p Problem) Error() string {
	var parts []string
	if place := p.Source.File; p.Source.Line > 0 {
		parts = append(parts, strings.TrimPrefix(place+":"+strconv.Itoa(p.Source.Line), ":"))
	} else if place != "" {
		parts = append(parts, place)
	}
	if p.Warning {
		parts = append(parts, "warning")
	}
	if strings.ContainsFunc(p.Path, func(r rune) bool { return !unicode.IsPrint(r) }) {
		parts = append(parts, strconv.Quote(p.Path)) // a name must not steer the terminal
	} else if p.Path != "" {
		parts = append(parts, p.Path)
	}
	return strings.Join(append(parts, p.Message), ": ")
}

// Problems is the error that compiling or reading a bad tree returns.
// It holds all the faults that were found.
type Problems []Problem

// Error returns one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}
