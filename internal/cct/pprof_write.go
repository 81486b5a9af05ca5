package cct

import (
	"fmt"
	"io"

	"github.com/google/pprof/profile"

	"github.com/lagmon/lagmon/internal/report"
)

// episodesComment carries Tree.Episodes in a profile.
const episodesComment = "lagmon episodes: %d"

// WriteProfile writes the tree for go tool pprof, with its total times.
func (t *Tree) WriteProfile(w io.Writer) error {
	b := newProfileBuilder(WallTime)
	if t.Episodes > 0 {
		b.Comments = []string{fmt.Sprintf(episodesComment, t.Episodes)}
	}
	b.add(t, func(c Cost) Cost { return c })
	return b.Write(w)
}

// WriteProfile writes the diff as go tool pprof -base would, in time per
// episode: the base's samples are negative.
func (d *Diff) WriteProfile(w io.Writer, measure Measure) error {
	b := newProfileBuilder(measure)
	b.add(d.New, func(c Cost) Cost { return Cost{d.New.PerEpisode(c.Time), c.Samples} })
	b.add(d.Base, func(c Cost) Cost { return Cost{-d.Base.PerEpisode(c.Time), -c.Samples} })
	return b.Write(w)
}

type profileBuilder struct {
	*profile.Profile
	functions map[[2]string]*profile.Function
	locations map[locationKey]*profile.Location
}

// locationKey is a frame and the location of the calls it is inlined into.
type locationKey struct {
	frame  report.Frame
	inside *profile.Location
}

func newProfileBuilder(measure Measure) *profileBuilder {
	value := &profile.ValueType{Type: measure.Type, Unit: measure.Unit}
	return &profileBuilder{
		Profile: &profile.Profile{
			SampleType:        []*profile.ValueType{{Type: "samples", Unit: "count"}, value},
			DefaultSampleType: value.Type,
			PeriodType:        value,
			// The flags tell pprof not to go looking for the binary.
			Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true}},
		},
		functions: map[[2]string]*profile.Function{},
		locations: map[locationKey]*profile.Location{},
	}
}

func (b *profileBuilder) add(t *Tree, scale func(Cost) Cost) {
	// A location holds a frame with those it is inlined into, so a node's stack
	// goes on at the caller of the outermost of them.
	locations, callers := make([]*profile.Location, t.Len()), make([]Node, t.Len())
	for n := range Node(t.Len()) {
		if frame, parent := t.Frame(n), t.Parent(n); frame.Inlined && parent != Root {
			locations[n], callers[n] = b.location(*frame, locations[parent]), callers[parent]
		} else if n != Root {
			locations[n], callers[n] = b.location(*frame, nil), parent
		}
		if t.self[n] == (Cost{}) {
			continue
		}
		cost := scale(t.self[n])
		sample := &profile.Sample{Value: []int64{cost.Samples, int64(cost.Time)}}
		for at := n; at != Root; at = callers[at] {
			sample.Location = append(sample.Location, locations[at])
		}
		b.Sample = append(b.Sample, sample)
	}
}

func (b *profileBuilder) location(frame report.Frame, inside *profile.Location) *profile.Location {
	key := locationKey{frame, inside}
	if b.locations[key] == nil {
		l := &profile.Location{ID: uint64(len(b.Location) + 1), Mapping: b.Mapping[0]}
		l.Line = []profile.Line{{Function: b.function(frame), Line: int64(frame.Line)}}
		if inside != nil {
			l.Line = append(l.Line, inside.Line...)
		}
		b.locations[key], b.Location = l, append(b.Location, l)
	}
	return b.locations[key]
}

func (b *profileBuilder) function(frame report.Frame) *profile.Function {
	key := [2]string{frame.Function, frame.File}
	if b.functions[key] == nil {
		f := &profile.Function{ID: uint64(len(b.Function) + 1), Name: frame.Function, Filename: frame.File}
		b.functions[key], b.Function = f, append(b.Function, f)
	}
	return b.functions[key]
}
