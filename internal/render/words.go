package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// duration gives a time to the precision that sampling can claim.
func duration(d time.Duration) string {
	switch length := d.Abs(); {
	case length == 0:
		return "0 ms"
	case length >= 120*time.Minute:
		return figure(d.Hours()) + " h"
	case length >= 120*time.Second:
		return figure(d.Minutes()) + " min"
	case length >= time.Second:
		return figure(d.Seconds()) + " s"
	case length < 50*time.Microsecond:
		return figure(float64(d)/1e3) + " µs"
	}
	return figure(float64(d)/1e6) + " ms"
}

func millis(m issues.Millis) text { return plain(duration(m.Duration())) }

// figure has one decimal below 10, and none from there.
func figure(x float64) string {
	if math.Abs(x) < 9.95 {
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return thousands(int64(math.Round(x)))
}

func thousands(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// count writes a number with a noun that takes an s.
func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(n) + " " + noun
}

func percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func shareOf(part, whole time.Duration) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// unit formats the amounts of a tree, which a pprof file may give in something
// other than time.
type unit string

func (u unit) format(amount time.Duration) string {
	switch u {
	case cct.Nanoseconds:
		return duration(amount)
	case "bytes":
		return size(float64(amount))
	case "count":
		return thousands(int64(amount))
	}
	return thousands(int64(amount)) + " " + string(u)
}

func size(bytes float64) string {
	switch magnitude := math.Abs(bytes); {
	case magnitude >= 1<<30:
		return figure(bytes/(1<<30)) + " GiB"
	case magnitude >= 1<<20:
		return figure(bytes/(1<<20)) + " MiB"
	case magnitude >= 10<<10:
		return figure(bytes/(1<<10)) + " KiB"
	}
	return thousands(int64(bytes)) + " bytes"
}

func moment(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// releaseOf names the releases of some builds, which are in order of release.
func releaseOf(builds []report.Build) text {
	if len(builds) == 0 {
		return nil
	}
	first, last := builds[0].Release, builds[len(builds)-1].Release
	if first == last {
		return plain("release " + first)
	}
	return plain("releases " + first + " to " + last)
}

func function(name string) text { return code.of(cct.ShortName(name)) }

// place names a line briefly: the app's by its path in the module, and any other
// by its package's folder.
func place(f report.Frame, builds []report.Build) string {
	if f.File == "" {
		return ""
	}
	file := cct.ShortFile(f.File)
	for _, build := range builds {
		if inModule, ok := strings.CutPrefix(f.File, build.Module+"/"); ok && f.Origin == report.App {
			file = inModule
		}
	}
	if f.Line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(f.Line)
}

// frameStyle makes the app's own code stand out from what it only runs on.
func frameStyle(f *report.Frame) style {
	if f.Origin == report.App {
		return code
	}
	return normal
}

func frameName(f *report.Frame) text { return frameStyle(f).of(cct.ShortName(f.Function)) }

// isMethodOf reports whether a function's name already tells a widget's type.
func isMethodOf(function, widget string) bool {
	return strings.Contains(function, "(*"+widget[strings.LastIndexByte(widget, '.')+1:]+")")
}

// sourceOf describes a listener with what calls it.
func sourceOf(s report.Source) text {
	trigger := s.Event
	if s.Widget != "" && !isMethodOf(s.Listener, s.Widget) {
		trigger += " on " + s.Widget
	}
	if s.Listener == "" {
		return plain(trigger)
	}
	return fill("{} ({})", function(s.Listener), plain(trigger))
}
