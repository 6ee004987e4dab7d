package blueprint

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/archebt/arche-bt/internal/base/excerpt"
	"github.com/archebt/arche-bt/internal/base/jsonfile"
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
	// Port and Column, from 1, are the place of a fault in an expression.
	Port   string
	Column int
	// Warning marks a tree that runs, but hardly as it was meant to.
	Warning bool
}

// The most bytes of a problem's file or path, and of its message, that are shown.
const longestPlace, longestMessage = 300, 600

// Error returns "file:line: path: message", less the parts that are unknown.
// A part that is very long is shown by its two ends.
func (p Problem) Error() string {
	var parts []string
	if place := printable(p.Source.File, longestPlace); p.Source.Line > 0 {
		parts = append(parts, strings.TrimPrefix(place+":"+strconv.Itoa(p.Source.Line), ":"))
	} else if place != "" {
		parts = append(parts, place)
	}
	if p.Warning {
		parts = append(parts, "warning")
	}
	if p.Path != "" {
		parts = append(parts, printable(p.Path, longestPlace))
	}
	return strings.Join(append(parts, printable(p.Message, longestMessage)), ": ")
}

// printable quotes text that would break the line or steer the terminal.
func printable(text string, most int) string {
	if text = excerpt.Of(text, most); strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return excerpt.Of(strconv.Quote(text), most)
	}
	return text
}

// Problems is the error that compiling or reading a bad tree returns.
type Problems []Problem

// Error returns one line for each problem. Of more than a hundred, it lists
// that many, errors before warnings, and counts the rest.
func (ps Problems) Error() string {
	var lines []string
	if len(ps) <= jsonfile.MaxProblems+1 { // the last may say that a reader gave up
		for _, p := range ps {
			lines = append(lines, p.Error())
		}
		return strings.Join(lines, "\n")
	}
	for _, warnings := range []bool{false, true} {
		for i := 0; i < len(ps) && len(lines) < jsonfile.MaxProblems; i++ {
			if ps[i].Warning == warnings {
				lines = append(lines, ps[i].Error())
			}
		}
	}
	return strings.Join(lines, "\n") + "\nand " + strconv.Itoa(len(ps)-len(lines)) + " more problems"
}
