package peers

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

// lagOf reads lines of a time and a stack, outermost first. A frame may end in
// ":line", and is the app's unless it names a package.
func lagOf(t *testing.T, lines ...string) *cct.Tree {
	t.Helper()
	tree := cct.New()
	for _, line := range lines {
		fields := strings.Fields(line)
		spent, err := time.ParseDuration(fields[0])
		if err != nil {
			t.Fatal(err)
		}
		var calls stack
		for _, field := range fields[1:] {
			name, number, _ := strings.Cut(field, ":")
			frame := &report.Frame{Function: name, Origin: report.App}
			frame.Line, _ = strconv.Atoi(number)
			if strings.HasPrefix(name, "sort.") || strings.HasPrefix(name, "runtime.") {
				frame.Origin = report.Std
			}
			calls = append(calls, frame)
		}
		tree.Add(calls, cct.Cost{Time: spent, Samples: 1})
	}
	return tree
}

func TestRules(t *testing.T) {
	rules := map[string]Rule{}
	for _, rule := range Rules {
		rules[rule.Name] = rule
	}
	for _, c := range []struct {
		rule, about string
		lag         []string
		want        Verdict
	}{
		{"top frame", "adds up callers and skips the runtime",
			[]string{"40ms m a", "30ms m b sort.Sort runtime.memmove", "30ms m c sort.Sort"}, Verdict{"sort.Sort", "sort.Sort"}},
		{"top app frame", "skips the library",
			[]string{"40ms m a", "30ms m b:1 sort.Sort", "30ms m b:2 sort.Search"}, Verdict{"b", "b"}},
		{"top app frame", "keys a closure by its function",
			[]string{"90ms m a sort.Slice a.func2.1"}, Verdict{"a", "a.func2.1"}},
		{"IntelliJ, by function", "descends over a quarter",
			[]string{"74ms m a", "26ms m a b"}, Verdict{"b", "b"}},
		{"IntelliJ, by function", "stops at a quarter",
			[]string{"75ms m a", "25ms m a b"}, Verdict{"a", "a"}},
		{"IntelliJ, by function", "follows the heaviest and ignores lines",
			[]string{"40ms m a b c", "30ms m:1 d", "30ms m:2 d"}, Verdict{"d", "d"}},
		{"IntelliJ, by stack", "collapses recursion",
			[]string{"90ms m a a a b sort.Sort"}, Verdict{"m a b", "b"}},
		{"Matrix", "lets depth outweigh time",
			[]string{"60ms m a", "40ms m b c d"}, Verdict{"d", "d"}},
		{"Matrix", "ignores what is under 30%",
			[]string{"71ms m a", "29ms m b c d e f g"}, Verdict{"a", "a"}},
		{"Matrix", "does not count library frames",
			[]string{"60ms m a", "40ms m sort.Sort sort.insert sort.less b"}, Verdict{"a", "a"}},
		{"Sentry Android, by function", "has no floor",
			[]string{"71ms m a", "29ms m b c d e f g"}, Verdict{"g", "g"}},
		{"Sentry Android, by function", "tells lines apart",
			[]string{"35ms m a b:1", "35ms m a b:2", "30ms m a b:3"}, Verdict{"a", "a"}},
		{"Sentry Android, by stack", "counts app frames only",
			[]string{"60ms m a", "40ms m b sort.Sort sort.insert sort.less"}, Verdict{"m a", "a"}},
	} {
		if got := rules[c.rule].Judge(lagOf(t, c.lag...)); got != c.want {
			t.Errorf("%s %s: got %v, want %v", c.rule, c.about, got, c.want)
		}
	}
}

func TestLagWithoutSamplesBlamesNothing(t *testing.T) {
	for _, rule := range Rules {
		if got := rule.Judge(cct.New()); got != (Verdict{}) {
			t.Errorf("%s: got %v", rule.Name, got)
		}
	}
}
