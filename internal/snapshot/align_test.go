package snapshot

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
)

// sketch makes an outline of words. "(" opens a sequence, "[" a parallel and "{" a call, and ")" closes any.
// Any other word is a task: its name, then perhaps a digit for its ports, then perhaps "#" and its ID.
func sketch(text string) *outline {
	o, parent := &outline{}, -1
	for word := range strings.FieldsSeq(text) {
		if word == ")" {
			parent = o.Nodes[parent].Parent
			continue
		}
		word, id, own := strings.Cut(word, "#")
		n := outlineNode{ID: id, Own: own, Kind: blueprint.KindTask, Name: word[:1], Parent: parent}
		if ports, err := strconv.Atoi(word[1:]); err == nil {
			n.Ports = uint32(ports)
		}
		if kind := map[string]blueprint.Kind{"(": blueprint.KindSequence, "[": blueprint.KindParallel, "{": blueprint.KindSubtree}[n.Name]; kind != "" {
			n.Kind, parent = kind, len(o.Nodes)
		}
		o.Nodes = append(o.Nodes, n)
	}
	return o
}

func TestAlignment(t *testing.T) {
	// The last is what each old node has become, in preorder.
	for name, c := range map[string][3]string{
		"no edit, among twins":                 {"( a a ( a a ) )", "( a a ( a a ) )", "0 1 2 3 4 5"},
		"an insertion":                         {"( a1 b a2 )", "( a3 a1 b a2 )", "0 2 3 4"},
		"a removal":                            {"( a1 b a2 )", "( b a2 )", "0 - 1 2"},
		"a swap":                               {"( a1 a2 )", "( a2 a1 )", "0 2 1"},
		"new ports":                            {"( a1 b a2 )", "( a3 b a4 )", "0 1 2 3"},
		"twins go by their neighbours":         {"( a b a c )", "( d a b a c )", "0 2 3 4 5"},
		"a third twin makes them ambiguous":    {"( a a )", "( a a a )", "0 - -"},
		"but not one that stands apart":        {"( a b a c )", "( a b a c a )", "0 1 2 3 4"},
		"a wrapper":                            {"( a b )", "( [ a ) b )", "0 2 3"},
		"a parent follows its children":        {"( ( a b ) ( c d ) )", "( ( c d e ) ( a b f ) )", "0 5 6 7 1 2 3"},
		"an ID beats content":                  {"( a1#x a2#y )", "( a2#x a1#y )", "0 1 2"},
		"two IDs are two nodes":                {"( a#x )", "( a#y )", "0 -"},
		"a node may gain one":                  {"( a b )", "( a#x b )", "0 1 2"},
		"another leaf is another node":         {"( a#x )", "( b#x )", "0 -"},
		"each call has its own body":           {"( {1 a ) {2 a ) )", "( {2 a ) {1 a ) )", "0 3 4 1 2"},
		"nodes may be taken out into a call":   {"( a b c )", "( a { ( b c ) ) )", "3 1 4 5"},
		"or be brought back from one":          {"( a { ( b c ) ) )", "( a b c )", "0 1 - - 2 3"},
		"a root of another kind keeps its own": {"( a b )", "[ a b )", "- 1 2"},
	} {
		var partners []string
		for _, now := range align(sketch(c[0]), sketch(c[1])).old.partner {
			partners = append(partners, strings.Replace(strconv.Itoa(now), "-1", "-", 1))
		}
		assert.Equal(t, c[2], strings.Join(partners, " "), name)
	}
}
