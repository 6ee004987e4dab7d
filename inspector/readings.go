package inspector

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

func isReading(note exec.Note) bool {
	return note.Happening == exec.Read || note.Happening == exec.Missed
}

// wordsFor puts the values that one node has read into a line, each once.
func (v *version) wordsFor(notes []exec.Note) string {
	var parts []string
	for k := 0; k < len(notes); k++ {
		note := notes[k]
		reading := v.Nodes[note.Node].Readings[note.Which]
		part := reading.Name + " is absent"
		if note.Happening == exec.Read && reading.Form == exec.AsText {
			text := binary.LittleEndian.AppendUint64(nil, note.Value)
			for ; k+1 < len(notes) && notes[k+1].Which == note.Which; k++ {
				text = binary.LittleEndian.AppendUint64(text, notes[k+1].Value)
			}
			part = reading.Name + " = " + wordsForText(strings.TrimRight(string(text), "\x00"))
		} else if note.Happening == exec.Read {
			part = reading.Name + " = " + wordsForValue(reading.Form, note.Value)
		}
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

func wordsForText(start string) string {
	if len(start) >= exec.LongestText {
		return strconv.Quote(strings.ToValidUTF8(start, "")) + "…"
	}
	return strconv.Quote(start)
}

func wordsForValue(form exec.Form, bits uint64) string {
	switch form {
	case exec.AsTruth:
		return strconv.FormatBool(bits != 0)
	case exec.AsUnsigned:
		return strconv.FormatUint(bits, 10)
	case exec.AsSingle:
		return fmt.Sprint(float32(math.Float64frombits(bits)))
	case exec.AsReal:
		return fmt.Sprint(math.Float64frombits(bits))
	case exec.AsDuration:
		return time.Duration(bits).String()
	case exec.AsEntity:
		return wordsForEntity(uint32(bits), uint32(bits>>32))
	}
	return strconv.FormatInt(int64(bits), 10)
}

func wordsForEntity(id, generation uint32) string {
	switch {
	case id == 0:
		return "no entity"
	case generation == 0:
		return fmt.Sprint("entity ", id)
	}
	return fmt.Sprintf("entity %d (gen %d)", id, generation)
}

func wordsForScore(bits uint64) string {
	if math.IsNaN(math.Float64frombits(bits)) {
		return "ruled out"
	}
	return wordsForValue(exec.AsReal, bits)
}

// scoredBy returns the node by which people know the child of a utility that has a score: the child, if it has a name, or else its body.
func (v *version) scoredBy(score program.Index) *wireSpot {
	child := v.Nodes[score].Parent
	for i := int(score) + 1; i < len(v.Nodes) && child != program.None && v.Nodes[child].Source.Name == ""; i++ {
		if v.Nodes[i].Parent == child {
			return v.spotAt(program.Index(i))
		}
	}
	return v.spotAt(max(child, 0))
}
