package cct

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// encodingVersion is the first byte of a stored tree.
const encodingVersion = 1

// ErrMalformed is the error for bytes that Encode did not write.
var ErrMalformed = errors.New("malformed tree")

// Encode returns the tree in a compact form for storage: its strings, its
// frames and its nodes, all in varints. An inner node takes about three bytes.
func (t *Tree) Encode() []byte {
	var texts, body []byte
	positions := map[string]uint64{}
	put := func(numbers ...uint64) {
		for _, n := range numbers {
			body = binary.AppendUvarint(body, n)
		}
	}
	text := func(s string) uint64 {
		position, ok := positions[s]
		if !ok {
			position = uint64(len(positions))
			positions[s] = position
			texts = append(binary.AppendUvarint(texts, uint64(len(s))), s...)
		}
		return position
	}

	put(uint64(t.Episodes), uint64(len(t.frames)))
	for _, f := range t.frames {
		put(text(f.Function), text(f.File), uint64(f.Line), flagged(text(string(f.Origin)), f.Inlined))
	}
	put(uint64(t.Len()))
	for n, l := range t.links {
		self := t.self[n]
		put(uint64(n-int(l.parent)), flagged(uint64(l.frame), self != Cost{}))
		if self != (Cost{}) {
			put(uint64(self.Time), uint64(self.Samples))
		}
	}
	out := binary.AppendUvarint([]byte{encodingVersion}, uint64(len(positions)))
	return append(append(out, texts...), body...)
}

func flagged(n uint64, flag bool) uint64 {
	if flag {
		return n<<1 | 1
	}
	return n << 1
}

// Decode reads what Encode wrote. No bytes at all are an empty tree.
func Decode(data []byte) (*Tree, error) {
	if len(data) == 0 {
		return New(), nil
	}
	if data[0] != encodingVersion {
		return nil, fmt.Errorf("%w: unknown encoding %d", ErrMalformed, data[0])
	}
	in := &cursor{rest: data[1:]}
	texts := make([]string, in.count())
	for i := range texts {
		texts[i] = string(in.bytes())
	}
	t := &Tree{Episodes: int64(in.below(math.MaxInt64))}
	t.frames = decodeFrames(in, texts)
	t.decodeNodes(in)
	if in.failed || len(in.rest) > 0 || t.Len() == 0 {
		return nil, ErrMalformed
	}
	return t, nil
}

// MarshalJSON writes the encoded tree as a string.
func (t *Tree) MarshalJSON() ([]byte, error) { return json.Marshal(t.Encode()) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Tree) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	decoded, err := Decode(data)
	if err == nil {
		*t = *decoded
	}
	return err
}

func decodeFrames(in *cursor, texts []string) []report.Frame {
	if in.failed = in.failed || len(texts) == 0; in.failed {
		return nil
	}
	known := uint64(len(texts))
	frames := make([]report.Frame, in.count())
	for i := range frames {
		function, file, line, origin := in.below(known), in.below(known), in.varint(), in.below(2*known)
		frames[i] = report.Frame{
			Function: texts[function], File: texts[file], Line: int(line),
			Inlined: origin&1 == 1, Origin: report.Origin(texts[origin>>1]),
		}
	}
	return frames
}

func (t *Tree) decodeNodes(in *cursor) {
	count := in.count()
	t.links, t.self = make([]link, count), make([]Cost, count)
	depths := make([]uint16, count)
	for n := 0; n < count && !in.failed; n++ {
		back, frame := in.below(uint64(n)+1), in.below(2*uint64(len(t.frames)))
		t.links[n] = link{Node(n - int(back)), FrameID(frame >> 1)}
		if frame&1 == 1 {
			t.self[n] = Cost{time.Duration(in.varint()), int64(in.varint())}
		}
		if n > 0 {
			depths[n] = depths[n-int(back)] + 1
			in.failed = in.failed || back == 0 || depths[n] > report.MaxDepth
		}
	}
}

// cursor reads varints. After a failure it yields zeros, so that its user
// needs to check only once.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) fail() uint64 {
	c.rest, c.failed = nil, true
	return 0
}

func (c *cursor) varint() uint64 {
	n, size := binary.Uvarint(c.rest)
	if size <= 0 {
		return c.fail()
	}
	c.rest = c.rest[size:]
	return n
}

func (c *cursor) below(limit uint64) uint64 {
	if n := c.varint(); n < limit {
		return n
	}
	return c.fail()
}

// count reads the length of a list whose items take at least a byte each.
func (c *cursor) count() int {
	if n := c.varint(); n <= uint64(len(c.rest)) {
		return int(n)
	}
	return int(c.fail())
}

func (c *cursor) bytes() []byte {
	size := c.count()
	b := c.rest[:size]
	c.rest = c.rest[size:]
	return b
}
