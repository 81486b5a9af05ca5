package main

import (
	"slices"
	"testing"
	"time"

	"github.com/lagmon/lagmon/bench/causes/label"
)

func TestJudge(t *testing.T) {
	lock := label.Label{Cause: "lock", Waker: "main.sync", Decoy: "main.rotate"}
	locked := func(goroutines ...[]string) finding {
		return finding{issues: 1, appIssues: 1, cause: "lock", goroutines: goroutines}
	}
	for name, c := range map[string]struct {
		truth label.Label
		found finding
		want  []topic
	}{
		"closure of the waker": {lock, locked([]string{"main.sync.func1"}), nil},
		"similar name":         {lock, locked([]string{"main.syncAll"}), []topic{waker}},
		"decoy first":          {lock, locked([]string{"main.rotate"}, []string{"main.sync"}), []topic{waker, decoy}},
		"no issue":             {lock, finding{}, []topic{rightCause, oneIssue, waker}},
		"wrong sort":           {label.Label{Cause: "io", IO: "database"}, finding{issues: 1, cause: "io", io: "network"}, []topic{sortOfIO}},
		"app blamed":           {label.Label{Cause: "starved", Machine: true}, finding{issues: 1, cause: "starved"}, []topic{machine}},
		"false alarm":          {label.Label{}, locked(), []topic{noIssue}},
		"healthy but starved":  {label.Label{}, finding{issues: 1, cause: "starved", machine: true}, nil},
	} {
		var got []topic
		for _, miss := range (result{checks: judge(c.truth, c.found)}).misses() {
			got = append(got, miss.topic)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: missed %q, want %q", name, got, c.want)
		}
	}
}

func TestDeparture(t *testing.T) {
	const ms = time.Millisecond
	cpu, starved := label.Label{Cause: "cpu"}, label.Label{Cause: "starved", Machine: true}
	lag := label.Episode{Planted: true, Took: 300 * ms, Queued: 10 * ms}
	crowded := label.Episode{Planted: true, Took: 300 * ms, Queued: 200 * ms}
	for name, c := range map[string]struct {
		trial   trial
		planned bool
	}{
		"quiet machine":   {trial{cpu, []label.Episode{{Took: ms}, lag}, false}, true},
		"busy machine":    {trial{cpu, []label.Episode{crowded}, false}, false},
		"accidental lag":  {trial{cpu, []label.Episode{{Took: 150 * ms}, lag}, false}, false},
		"lag too short":   {trial{cpu, []label.Episode{{Planted: true, Took: 50 * ms}}, false}, false},
		"no lag":          {trial{cpu, nil, false}, false},
		"starved":         {trial{starved, []label.Episode{crowded}, false}, true},
		"not starved":     {trial{starved, []label.Episode{lag}, false}, false},
		"hung":            {trial{label.Label{Cause: "deadlock", Hangs: true}, nil, true}, true},
		"failed to hang":  {trial{label.Label{Cause: "deadlock", Hangs: true}, nil, false}, false},
		"healthy and fit": {trial{label.Label{}, []label.Episode{{Took: ms}}, false}, true},
	} {
		if got := c.trial.departure(); (got == "") != c.planned {
			t.Errorf("%s: departure is %q", name, got)
		}
	}
}
