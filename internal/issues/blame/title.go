package blame

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// Story is what an issue's title tells.
type Story struct {
	// Source set off most of the lags.
	Source report.Source
	Cause  issues.Cause
	Fatal  bool
	// Callee is what Culprit spent the time in, and may be empty.
	Culprit, Callee report.Frame
}

var deeds = map[issues.Cause]string{
	issues.CPU:      "keeps the CPU busy",
	issues.GC:       "allocates heavily",
	issues.Lock:     "waits for a lock",
	issues.Wait:     "waits for another goroutine",
	issues.IO:       "waits for I/O",
	issues.Sleep:    "sleeps",
	issues.Native:   "runs native code",
	issues.Starved:  "is ready but gets no CPU",
	issues.Deadlock: "waits for ever on another goroutine",
}

// Title tells the story in a sentence.
func (s Story) Title() string {
	culprit := cct.ShortName(s.Culprit.Function)
	if numberOf(culprit) != "" && s.Culprit.File != "" {
		culprit += fmt.Sprintf(" (%s:%d)", s.Culprit.File[strings.LastIndexByte(s.Culprit.File, '/')+1:], s.Culprit.Line)
	}
	if s.Culprit.Origin == report.Toolkit {
		culprit = "the toolkit's " + culprit
	}
	outcome := "lags"
	if s.Fatal {
		outcome = "freezes the app"
	}
	switch {
	case s.Cause == issues.Flood:
		return "The UI falls behind because " + culprit + " floods its queue with posted functions"
	case s.Culprit.File == "" && s.Cause == issues.Starved:
		return fmt.Sprintf("%s %s, and no sample shows where", s.occasion(), outcome)
	}
	title := fmt.Sprintf("%s %s because %s %s", s.occasion(), outcome, culprit, deeds[s.Cause])
	if s.Callee.Function != "" {
		title += " in " + cct.ShortName(s.Callee.Function)
	}
	return title
}

func (s Story) occasion() string {
	switch s.Source.Kind {
	case report.Startup:
		return "Start-up"
	case report.Paint:
		return "Painting"
	case report.Animation:
		return "An animation"
	case report.Posted:
		return "A posted function"
	}
	event := cmp.Or(s.Source.Event, "input")
	if event == "key" {
		event = "key press"
	}
	occasion := "A " + event
	if strings.IndexAny(event, "aeiou") == 0 {
		occasion = "An " + event
	}
	if s.Source.Widget != "" {
		occasion += " on " + strings.TrimPrefix(s.Source.Widget, "*")
	}
	return occasion
}
