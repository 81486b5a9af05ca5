package cct

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/lagmon/lagmon/internal/report"
)

// The limits of a profile. Its bytes alone do not bound the work, as a sample can
// take two of them and a location can stand for thousands of inlined frames.
const (
	// MaxProfileSize counts the bytes once unpacked.
	MaxProfileSize = 256 << 20
	// maxRecords counts samples, locations, functions and strings.
	maxRecords = 8_000_000
	maxCalls   = 256_000_000
	maxNodes   = 16_000_000
)

// Nanoseconds is the unit of every profile that measures time.
const Nanoseconds = "nanoseconds"

// Measure is what a tree's times are. Type is as "cpu" or "alloc_space". Where
// Unit is not Nanoseconds, they are plain amounts of it.
type Measure struct{ Type, Unit string }

// WallTime is the measure of every tree from a report.
var WallTime = Measure{"wall", Nanoseconds}

// Profile is one kind of value from a pprof file.
type Profile struct {
	*Tree
	Measure
}

// ReadProfile reads the values of one sample type, by default the profile's own
// default.
func ReadProfile(in io.Reader, sampleType string) (Profile, error) {
	data, err := unpack(in)
	if err != nil {
		return Profile{}, err
	}
	if countRecords(data) > maxRecords {
		return Profile{}, fmt.Errorf("the profile is over the limit of %d samples and other records", maxRecords)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return Profile{}, fmt.Errorf("not a pprof profile: %w", err)
	}
	return fromProfile(p, sampleType)
}

var gzipMagic = []byte{0x1f, 0x8b}

func unpack(in io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(in)
	in = buffered
	if head, _ := buffered.Peek(len(gzipMagic)); bytes.Equal(head, gzipMagic) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("damaged profile: %w", err)
		}
		in = unzipped
	}
	data, err := io.ReadAll(io.LimitReader(in, MaxProfileSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the profile: %w", err)
	case len(data) > MaxProfileSize:
		return nil, fmt.Errorf("the profile is over the limit of %d MB unpacked", MaxProfileSize>>20)
	case bytes.HasPrefix(data, gzipMagic): // the parser would unpack it without a limit
		return nil, errors.New("the profile is compressed twice: gunzip it once")
	}
	return data, nil
}

// countRecords counts the fields of a protocol buffer, as far as it is one.
func countRecords(data []byte) (records int) {
	const varint, delimited = 0, 2
	for in := (cursor{rest: data}); len(in.rest) > 0 && records <= maxRecords; records++ {
		switch in.varint() & 7 {
		case varint:
			in.varint()
		case delimited:
			in.bytes()
		default:
			return records
		}
	}
	return records
}

var timeUnits = map[string]time.Duration{
	Nanoseconds: 1, "microseconds": time.Microsecond, "milliseconds": time.Millisecond, "seconds": time.Second,
}

func fromProfile(p *profile.Profile, sampleType string) (Profile, error) {
	if len(p.SampleType) == 0 {
		return Profile{}, errors.New("the profile has no sample types")
	}
	value, err := p.SampleIndexByName(sampleType)
	if err != nil {
		return Profile{}, err
	}
	out := Profile{Tree: New(), Measure: Measure{p.SampleType[value].Type, p.SampleType[value].Unit}}
	scale := time.Duration(1)
	if unit, ok := timeUnits[out.Unit]; ok {
		scale, out.Unit = unit, Nanoseconds
	}
	for _, comment := range p.Comments {
		_, _ = fmt.Sscanf(comment, episodesComment, &out.Episodes) // other comments are not ours
	}
	count := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == "samples" })

	frames := make(map[*profile.Location][]FrameID, len(p.Location))
	for _, l := range p.Location {
		frames[l] = out.internLocation(l)
	}
	if err := checkStacks(p.Sample); err != nil {
		return Profile{}, err
	}
	for _, s := range p.Sample {
		if out.Len() > maxNodes {
			return Profile{}, fmt.Errorf("the profile is over the limit of %d calling contexts", maxNodes)
		}
		n := Root
		for _, l := range slices.Backward(s.Location) {
			for _, frame := range frames[l] {
				n = out.Child(n, frame)
			}
		}
		cost := Cost{Time: time.Duration(s.Value[value]) * scale}
		if count >= 0 {
			cost.Samples = max(s.Value[count], -s.Value[count])
		}
		out.Charge(n, cost)
	}
	out.children = childIndex{}
	return out, nil
}

func checkStacks(samples []*profile.Sample) error {
	calls := 0
	for _, s := range samples {
		depth := 0
		for _, l := range s.Location {
			depth += max(len(l.Line), 1)
		}
		if depth > report.MaxDepth {
			return fmt.Errorf("a stack is over the limit of %d frames", report.MaxDepth)
		}
		if calls += depth; calls > maxCalls {
			return fmt.Errorf("the profile's stacks are over the limit of %d frames in all", maxCalls)
		}
	}
	return nil
}

// internLocation returns a location's frames, outermost first.
func (t *Tree) internLocation(l *profile.Location) []FrameID {
	var frames []FrameID
	for _, line := range slices.Backward(l.Line) {
		if f := line.Function; f != nil && f.Name != "" {
			frames = append(frames, t.Intern(report.Frame{
				Function: f.Name, File: f.Filename, Line: int(line.Line), Inlined: len(frames) > 0, Origin: guessOrigin(f),
			}))
		}
	}
	if frames == nil {
		name := fmt.Sprintf("%#x", l.Address)
		if l.Mapping != nil && l.Mapping.File != "" { // addresses differ from run to run
			name = "[" + path.Base(l.Mapping.File) + "]"
		}
		frames = append(frames, t.Intern(report.Frame{Function: name, Origin: report.Std}))
	}
	return frames
}

// guessOrigin tells the standard library by the go command's rule, a first path
// element without a dot. The app is what was built from a folder of its own,
// which a profile with trimmed paths does not show.
func guessOrigin(f *profile.Function) report.Origin {
	first, _, _ := strings.Cut(PackageOf(f.Name), "/")
	absolute := path.IsAbs(f.Filename) || strings.Index(f.Filename, ":/") == 1
	switch {
	case first == "":
		return report.Library
	case first != "main" && !strings.Contains(first, ".") && (!absolute || strings.Contains(f.Filename, "/src/")):
		return report.Std
	case absolute && !strings.Contains(f.Filename, "@") && !strings.Contains(f.Filename, "/vendor/"):
		return report.App
	}
	return report.Library
}
