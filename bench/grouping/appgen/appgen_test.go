package appgen

import (
	"maps"
	"os/exec"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/weave"
	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

const testCauses = 48

func TestOneSeedGivesOneApp(t *testing.T) {
	source := func(seed uint64, release int) map[string]string {
		files, err := Design(seed, testCauses).Source(release)
		if err != nil {
			t.Fatal(err)
		}
		return files
	}
	first := source(7, 0)
	if !maps.Equal(first, source(7, 0)) {
		t.Error("one seed gave two sources")
	}
	if maps.Equal(first, source(8, 0)) || maps.Equal(first, source(7, 1)) {
		t.Error("another seed or release gave the same source")
	}
	if !reflect.DeepEqual(Design(7, testCauses).Script(1, 100), Design(7, testCauses).Script(1, 100)) {
		t.Error("one seed gave two scripts")
	}
}

func TestSourceCompiles(t *testing.T) {
	dir := t.TempDir()
	files, err := Design(7, testCauses).Source(Releases - 1)
	if err != nil {
		t.Fatal(err)
	}
	if err := weavetest.WriteApp(dir, files); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "./...")
	build.Dir, build.Env = dir, append(build.Environ(), "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestScriptsAreSlowOnlyWherePlanted(t *testing.T) {
	for seed := range uint64(20) {
		app, lags := Design(seed, testCauses), 0
		for _, e := range app.Script(int(seed)%Releases, 200) {
			var total, own time.Duration
			for slot, budget := range e.Budgets {
				if total += budget; slices.Contains(e.Slots, slot) {
					own += budget
				}
			}
			if slow := total >= weave.DefaultThreshold; slow != (e.Cause != NoCause) {
				t.Fatalf("seed %d: an episode of cause %d takes %v", seed, e.Cause, total)
			}
			if e.Cause == NoCause {
				continue
			}
			if lags++; 3*own < 2*(total-e.Usual) {
				t.Fatalf("seed %d: cause %d has %v of %v extra", seed, e.Cause, own, total-e.Usual)
			}
		}
		if lags < 200 {
			t.Errorf("seed %d: %d lags, want 200", seed, lags)
		}
	}
}

func TestEachCauseHasItsOwnCulprit(t *testing.T) {
	for seed := range uint64(20) {
		causes := Design(seed, testCauses).Causes()
		for release := range Releases {
			names := map[string]bool{}
			for _, c := range causes {
				names[c.Culprit[release]] = true
			}
			if len(names) != testCauses {
				t.Errorf("seed %d, release %d: %d culprits for %d causes", seed, release, len(names), testCauses)
			}
		}
	}
}

// The truth can be inferred only if a utility has more callers in fast episodes
// than any culprit has.
func TestUtilitiesAreToldFromCulpritsByTheirCallers(t *testing.T) {
	const mostCallersOfACulprit = 3
	for seed := range uint64(20) {
		app := Design(seed, testCauses)
		steadyCallers := map[*function]int{}
		for _, f := range app.functions {
			for _, s := range f.body {
				l, _ := s.(loop)
				if c, ok := l.body.(call); ok && !app.isCulprit(f) {
					steadyCallers[c.callee]++
				}
			}
		}
		for f, callers := range steadyCallers {
			if callers <= mostCallersOfACulprit {
				t.Errorf("seed %d: utility %s has %d callers", seed, f.name, callers)
			}
		}
		for _, c := range app.causes {
			if len(c.handlers) > mostCallersOfACulprit || steadyCallers[c.culprit] > 0 {
				t.Errorf("seed %d: culprit %s looks like a utility", seed, c.culprit.name)
			}
		}
	}
}
