package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lagmon/lagmon/bench/causes/label"
	"github.com/lagmon/lagmon/internal/issues"
)

// topic is one thing that a developer must be told.
type topic string

const (
	rightCause topic = "right cause"
	noIssue    topic = "healthy, no issue"
	oneIssue   topic = "one issue"
	fatality   topic = "fatal or not"
	machine    topic = "machine or app"
	sortOfIO   topic = "sort of I/O"
	waker      topic = "who ended the wait"
	otherSide  topic = "other side of the deadlock"
	decoy      topic = "decoy not named"
	allocator  topic = "allocation site"
	poster     topic = "posting site"
	rival      topic = "rival goroutine"
)

var topics = []topic{rightCause, noIssue, oneIssue, fatality, machine, sortOfIO, waker, otherSide, decoy, allocator, poster, rival}

type check struct {
	topic     topic
	want, got string
	right     bool
}

// result is what lagmon made of a trial.
type result struct {
	trial
	issues int
	// worst is the issue with the most time lost, or nil.
	worst  *issues.Detail
	checks []check
}

// finding is what lagmon says of a program, in a label's terms.
type finding struct {
	// issues counts all of them, and appIssues those not put down to the machine.
	issues, appIssues  int
	cause, io, culprit string
	fatal, machine     bool
	// allocator is the app's function at the largest allocation site.
	allocator string
	// goroutines has the app's functions in each goroutine that is named, the
	// most important goroutine first.
	goroutines [][]string
}

func judge(truth label.Label, found finding) (checks []check) {
	same := func(t topic, want, got string) {
		if want != "" {
			checks = append(checks, check{t, want, got, want == got})
		}
	}
	among := func(t topic, want string, got ...string) {
		if want != "" {
			checks = append(checks, check{t, want, strings.Join(got, " "), mentions(got, want)})
		}
	}
	if truth.Cause == "" {
		same(noIssue, "0", strconv.Itoa(found.appIssues))
		return checks
	}
	same(rightCause, truth.Cause, found.cause)
	same(oneIssue, "1", strconv.Itoa(found.issues))
	same(fatality, strconv.FormatBool(truth.Hangs), strconv.FormatBool(found.fatal))
	same(machine, strconv.FormatBool(truth.Machine), strconv.FormatBool(found.machine))
	same(sortOfIO, truth.IO, found.io)
	among(allocator, truth.Allocator, found.allocator)
	among(poster, truth.Poster, found.culprit)

	var first []string
	if len(found.goroutines) > 0 {
		first = found.goroutines[0]
	}
	among(waker, truth.Waker, first...)
	among(rival, truth.Rival, first...)
	all := slices.Concat(found.goroutines...)
	among(otherSide, truth.Other, all...)
	if truth.Decoy != "" {
		checks = append(checks, check{decoy, "no " + truth.Decoy, strings.Join(all, " "), !mentions(all, truth.Decoy)})
	}
	return checks
}

// mentions counts a closure as the function around it.
func mentions(functions []string, want string) bool {
	return slices.ContainsFunc(functions, func(f string) bool {
		rest, found := strings.CutPrefix(f, want)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '-')
	})
}

func (r result) misses() []check {
	return slices.DeleteFunc(slices.Clone(r.checks), func(c check) bool { return c.right })
}

func tally(results []result, counts func(result, check) bool) (right, all int) {
	for _, r := range results {
		for _, c := range r.checks {
			if !counts(r, c) {
				continue
			}
			if all++; c.right {
				right++
			}
		}
	}
	return right, all
}
