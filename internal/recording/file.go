package recording

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// A file is a line with the format's name and version, and then sections: the header, the present, and the
// frames, newest first, so that a file which is cut short keeps what matters most. A section begins with
// its length and its CRC-32, and a frame with its time. All numbers are little-endian.
const (
	signature     = "arche-bt recording "
	formatVersion = 1
)

// header is JSON.
type header struct {
	First  int64      `json:"first"`
	Last   int64      `json:"last"`
	Panic  string     `json:"panic,omitempty"`
	Events []string   `json:"events"`
	Trees  []fileTree `json:"trees"`
}

type fileTree struct {
	Tree
	// File is the text of a tree file.
	File string `json:"file"`
}

// WriteTo writes the file. It reads the trees' literals, which may point into the game.
func (r *Recording) WriteTo(w io.Writer) (written int64, err error) {
	h := header{First: r.First(), Last: r.Last(), Panic: r.Panic, Events: r.Events}
	for _, tree := range r.Trees {
		text, err := tree.marshal()
		if err != nil {
			return 0, fmt.Errorf("tree %.100q does not fit into a recording: %w", tree.Name(), err)
		}
		h.Trees = append(h.Trees, fileTree{*tree, string(text)})
	}
	text, _ := json.Marshal(h) // it has only texts and whole numbers
	pending := appendSection(fmt.Appendf(nil, "%s%d\n", signature, formatVersion), text)
	pending = appendSection(pending, appendWords(nil, r.present))
	for _, frame := range slices.Backward(r.Frames) {
		text = appendWords(binary.LittleEndian.AppendUint64(text[:0], uint64(frame.Time)), frame.words)
		if pending = appendSection(pending, text); len(pending) >= 64<<10 || frame.Number == h.First {
			n, err := w.Write(pending)
			if written, pending = written+int64(n), pending[:0]; err != nil {
				return written, err
			}
		}
	}
	return written, nil
}

func appendSection(to, content []byte) []byte {
	to = binary.LittleEndian.AppendUint32(to, uint32(len(content)))
	return append(binary.LittleEndian.AppendUint32(to, crc32.ChecksumIEEE(content)), content...)
}

func appendWords(to []byte, words []uint32) []byte {
	to, _ = binary.Append(to, binary.LittleEndian, words) // it takes any slice of numbers
	return to
}

var errCutShort = errors.New("the recording is cut off before its first frame")

// Read reads a file. One that is cut short gives the frames that are whole, if there are any.
func Read(from io.Reader) (*Recording, error) {
	in := &reader{from: bufio.NewReader(from), trees: map[uint32]*Tree{}}
	if err := in.readSignature(); err != nil {
		return nil, err
	}
	h, err := in.readHeader()
	if err != nil {
		return nil, err
	}
	in.Panic, in.Events = h.Panic, h.Events
	if in.present, _, err = in.readRecords("its list of agents", 0); err != nil {
		return nil, err
	}
	for number := h.Last; number >= h.First; number-- {
		words, start, err := in.readRecords("frame "+strconv.FormatInt(number, 10), 8)
		if errors.Is(err, errCutShort) && number < h.Last {
			in.Lost = number - h.First + 1
			break
		} else if err != nil {
			return nil, err
		}
		in.Frames = append(in.Frames, Frame{number, time.Duration(binary.LittleEndian.Uint64(start)), words})
	}
	slices.Reverse(in.Frames)
	return &in.Recording, nil
}

type reader struct {
	Recording
	from    *bufio.Reader
	trees   map[uint32]*Tree
	content bytes.Buffer
}

func (in *reader) readSignature() error {
	start, err := in.from.Peek(len(signature) + 12)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	line, _, isWhole := strings.Cut(string(start), "\n")
	version, isOurs := strings.CutPrefix(line, signature)
	switch number, err := strconv.Atoi(version); {
	case len(start) == 0:
		return errors.New("the file is empty")
	case !isWhole && strings.HasPrefix(signature+strconv.Itoa(formatVersion), line):
		return errCutShort
	case isOurs && strings.HasSuffix(version, "\r"):
		return errors.New("the recording's line ends were changed; copy it as a binary file, not as text")
	case !isOurs || !isWhole || err != nil || number < 1:
		return errors.New("this is not a recording of arche-bt")
	case number > formatVersion:
		return fmt.Errorf("the recording has format %d, and this release reads up to %d; use a newer arche-bt", number, formatVersion)
	}
	_, err = in.from.Discard(len(line) + 1)
	return err
}

func damaged(part string, cause any) error {
	return fmt.Errorf("the recording is damaged in %s: %.300v", part, cause)
}

// readSection takes no more memory than the file has bytes, whatever length it claims. The result is good until the next.
func (in *reader) readSection(part string) ([]byte, error) {
	var head [8]byte
	in.content.Reset()
	_, err := io.ReadFull(in.from, head[:])
	if err == nil {
		_, err = io.CopyN(&in.content, in.from, int64(binary.LittleEndian.Uint32(head[:])))
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCutShort
	case err == nil && crc32.ChecksumIEEE(in.content.Bytes()) != binary.LittleEndian.Uint32(head[4:]):
		return nil, damaged(part, "its checksum is wrong")
	}
	return in.content.Bytes(), err
}

func (in *reader) readHeader() (h header, _ error) {
	const part = "its header"
	content, err := in.readSection(part)
	if err != nil {
		return h, err
	}
	if err := json.Unmarshal(content, &h); err != nil {
		return h, damaged(part, err)
	} else if h.First < 0 || h.Last < h.First || h.Last == math.MaxInt64 {
		return h, damaged(part, "its frames are out of order")
	}
	for k := range h.Trees {
		tree := &h.Trees[k].Tree
		if err := tree.unmarshal([]byte(h.Trees[k].File)); err != nil {
			return h, damaged("a tree", err)
		} else if in.trees[tree.Serial] != nil {
			return h, damaged(part, "two trees have one serial")
		}
		in.trees[tree.Serial], in.Trees = tree, append(in.Trees, tree)
	}
	return h, nil
}

// readRecords reads a section that has so many bytes before its records. It checks all that a question relies on.
func (in *reader) readRecords(part string, before int) (words []uint32, start []byte, _ error) {
	content, err := in.readSection(part)
	if err != nil {
		return nil, nil, err
	} else if len(content) < before || len(content)%4 != 0 {
		return nil, nil, damaged(part, "its length is wrong")
	}
	words = make([]uint32, (len(content)-before)/4)
	_, _ = binary.Decode(content[before:], binary.LittleEndian, words) // the lengths match
	for rest := words; len(rest) > 0; rest = rest[headWords+rest[lengthWord]:] {
		if len(rest) < headWords || int64(rest[lengthWord]) > int64(len(rest)-headWords) {
			return nil, nil, damaged(part, "a record runs past its end")
		} else if !in.isSound(in.trees[rest[treeWord]], rest[headWords:][:rest[lengthWord]]) {
			return nil, nil, damaged(part, "a record names something that it does not have")
		}
	}
	return words, content[:before], nil
}

func (in *reader) isSound(tree *Tree, body []uint32) bool {
	sound := tree != nil
	return decode(body, func(n exec.Note) { sound = sound && in.isKnown(tree, n) }) && sound
}

func (in *reader) isKnown(tree *Tree, n exec.Note) bool {
	switch {
	case int(n.Cause) >= len(tree.Nodes) || int(n.Node) >= len(tree.Nodes) || n.Reason > exec.ByImport || n.Happening > exec.Reread:
		return false
	case n.Happening == exec.Posted:
		return n.Value < uint64(len(in.Events)) && exec.Fate(n.Which) <= exec.Crowded
	case n.Node == program.None:
		return false
	}
	return n.Happening != exec.Read && n.Happening != exec.Missed || int(n.Which) < len(tree.Nodes[n.Node].Readings)
}
