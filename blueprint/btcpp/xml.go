package btcpp

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/internal/importer"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

// maxTag bounds one tag, all of whose attributes the decoder holds at once.
const maxTag = 64 << 10

type element struct {
	tag        string
	attributes map[string]string
	children   []*element
	source     blueprint.Source
	// format is the file's BTCPP_format, or empty.
	format string
}

// parse returns the outermost element of a file, or notes why there is none.
func (l *loader) parse(name string, data []byte) *element {
	tags, err := tagsOf(data)
	if err != nil {
		l.Stopf(blueprint.Source{File: name, Line: 1 + bytes.Count(tags, []byte("\n"))}, "%v", err)
		return nil
	}
	document := &element{}
	open := []*element{document}
	for decoder := xml.NewDecoder(bytes.NewReader(tags)); !l.Stopped(); {
		line, _ := decoder.InputPos()
		at, parent := blueprint.Source{File: name, Line: line}, open[len(open)-1]
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			at.Line, err = syntax.Line, errors.New(syntax.Msg)
		}
		switch {
		case errors.Is(err, io.EOF) && len(document.children) == 1:
			return document.children[0]
		case errors.Is(err, io.EOF):
			l.Stopf(blueprint.Source{File: name}, "a file must have one <root> element, but this has %d outermost elements", len(document.children))
		case err != nil && parent != document:
			l.Stopf(at, "bad XML within the <%.60s> of line %d: %.200v", parent.tag, parent.source.Line, err)
		case err != nil:
			l.Stopf(at, "bad XML: %.200v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := l.element(token, at, len(open))
			parent.children = append(parent.children, e)
			open = append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
	return nil
}

func (l *loader) element(start xml.StartElement, at blueprint.Source, depth int) *element {
	const aboveTree = 2 // <root> and <BehaviorTree>
	if depth > grammar.MaxDepth+aboveTree {
		l.Stopf(at, "the tree is more than %d nodes deep", grammar.MaxDepth)
	}
	if l.elements++; l.elements > importer.MaxItems {
		l.Stopf(at, "the input has more than %d elements", importer.MaxItems)
	}
	e := &element{tag: start.Name.Local, attributes: map[string]string{}, source: at}
	for _, attribute := range start.Attr {
		if _, twice := e.attributes[attribute.Name.Local]; twice {
			l.Errorf(at, "attribute %.60q is given twice", attribute.Name.Local)
		}
		e.attributes[attribute.Name.Local] = attribute.Value
	}
	return e
}

// tagsOf reduces a file to its tags, each on the line where it was, as strict
// XML. BehaviorTree.CPP ignores everything else, and people rely on what its
// parser lets pass: "--" in a comment, and a bare "&" or "<" in an attribute.
func tagsOf(data []byte) (tags []byte, _ error) {
	for len(data) > 0 {
		length, isTag := nextPiece(data)
		switch {
		case length < 0:
			return tags, errors.New("bad XML: what begins here is never closed")
		case !isTag:
			tags = append(tags, strings.Repeat("\n", bytes.Count(data[:length], []byte("\n")))...)
		case length > maxTag:
			return tags, errors.New("the tag is longer than 64 KiB")
		default:
			tags = appendTag(tags, data[:length])
		}
		data = data[length:]
	}
	return tags, nil
}

var notTags = [][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}, {"<!", ">"}}

// nextPiece measures the text, comment or tag with which data begins: -1 if it has no end.
func nextPiece(data []byte) (length int, isTag bool) {
	if data[0] != '<' {
		text, _, _ := bytes.Cut(data, []byte("<"))
		return len(text), false
	}
	for _, marks := range notTags {
		if rest, begins := bytes.CutPrefix(data, []byte(marks[0])); begins {
			if _, after, ends := bytes.Cut(rest, []byte(marks[1])); ends {
				return len(data) - len(after), false
			}
			return -1, false
		}
	}
	var quote byte
	for i, c := range data {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return i + 1, true
		}
	}
	return -1, true
}

var entity = regexp.MustCompile(`^&(amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);`)

func appendTag(tags, tag []byte) []byte {
	for i, c := range tag {
		switch {
		case c == '<' && i > 0:
			tags = append(tags, "&lt;"...)
		case c == '&' && !entity.Match(tag[i:min(i+12, len(tag))]):
			tags = append(tags, "&amp;"...)
		default:
			tags = append(tags, c)
		}
	}
	return tags
}
