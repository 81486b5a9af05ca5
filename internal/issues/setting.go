package issues

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lagmon/lagmon/internal/report"
)

// Dimension is one respect in which environments differ.
type Dimension string

// The dimensions of an environment.
const (
	OS             Dimension = "os"
	Arch           Dimension = "arch"
	Display        Dimension = "display"
	Scale          Dimension = "scale"
	Tag            Dimension = "tag"
	ToolkitVersion Dimension = "toolkit"
	GoVersion      Dimension = "go"
)

// Dimensions lists every dimension.
var Dimensions = []Dimension{OS, Arch, Display, Scale, Tag, ToolkitVersion, GoVersion}

// Setting is a fact about the environment of a run, such as os=linux.
type Setting struct {
	Dimension Dimension `json:"dimension"`
	Value     string    `json:"value"`
	// Not turns it into its opposite.
	Not bool `json:"not,omitempty"`
}

// ParseSetting reads "os=linux" or "os!=linux".
func ParseSetting(text string) (Setting, error) {
	name, value, found := strings.Cut(text, "=")
	name, not := strings.CutSuffix(name, "!")
	if !found || value == "" || !slices.Contains(Dimensions, Dimension(name)) {
		return Setting{}, fmt.Errorf("%w: %q is not NAME=VALUE or NAME!=VALUE with a NAME from %v", ErrInvalid, text, Dimensions)
	}
	return Setting{Dimension(name), value, not}, nil
}

func (s Setting) String() string {
	if s.Not {
		return string(s.Dimension) + "!=" + s.Value
	}
	return string(s.Dimension) + "=" + s.Value
}

// HoldsIn reports whether s is true of a run with the given settings.
func (s Setting) HoldsIn(settings []Setting) bool {
	return slices.Contains(settings, Setting{Dimension: s.Dimension, Value: s.Value}) != s.Not
}

// SettingsOf lists what is known of a run's environment.
func SettingsOf(run *report.Run) []Setting {
	settings := []Setting{}
	add := func(d Dimension, value string) {
		if value != "" {
			settings = append(settings, Setting{Dimension: d, Value: value})
		}
	}
	add(OS, run.System.OS)
	add(Arch, run.System.Arch)
	add(Display, run.System.Display)
	if scale := run.System.Scale; scale > 0 {
		add(Scale, strconv.FormatFloat(float64(scale), 'g', 3, 32))
	}
	for _, tag := range slices.Compact(slices.Sorted(slices.Values(run.Build.Tags))) {
		add(Tag, tag)
	}
	add(ToolkitVersion, run.Build.Toolkit.Version)
	add(GoVersion, run.Build.Go)
	return settings
}
