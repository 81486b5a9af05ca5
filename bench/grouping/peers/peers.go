// Package peers has the rules by which other hang monitors group lags. Each
// sees one lag's samples, and nothing else.
package peers

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

// Verdict is what a rule makes of a lag. Lags with one Key are one issue.
type Verdict struct{ Key, Culprit string }

// Rule is one way to group.
type Rule struct {
	Name  string
	Judge func(lag *cct.Tree) Verdict
}

// Rules lists the peers. Two of them choose a stack and leave the grouping to
// a server, so each is listed with both of the keys that one might take from it.
var Rules = []Rule{
	{"top frame", topFrame},
	{"top app frame", topAppFrame},
	{"IntelliJ, by stack", func(lag *cct.Tree) Verdict { return byStack(intelliJ(lag)) }},
	{"IntelliJ, by function", func(lag *cct.Tree) Verdict { return byFunction(intelliJ(lag)) }},
	{"Matrix", func(lag *cct.Tree) Verdict { return byFunction(matrix(lag)) }},
	{"Sentry Android, by stack", func(lag *cct.Tree) Verdict { return byStack(sentry(lag)) }},
	{"Sentry Android, by function", func(lag *cct.Tree) Verdict { return byFunction(sentry(lag)) }},
}

// stack is outermost first.
type stack = []*report.Frame

func inApp(f *report.Frame) bool { return f.Origin == report.App }

// functions merges the lines of each function, and leaves out the frames that
// keep rejects.
func functions(lag *cct.Tree, keep func(*report.Frame) bool) *cct.Tree {
	return lag.Map(func(f report.Frame) (report.Frame, bool) {
		return report.Frame{Function: f.Function, Origin: f.Origin}, keep(&f)
	})
}

// topFrame passes over the runtime, as a JVM's stack has no such frames.
func topFrame(lag *cct.Tree) Verdict {
	return commonestTop(functions(lag, func(f *report.Frame) bool { return !cct.IsRuntime(f) }))
}

func topAppFrame(lag *cct.Tree) Verdict { return commonestTop(functions(lag, inApp)) }

// commonestTop is kinder than the one late stack that a watchdog takes.
func commonestTop(lag *cct.Tree) Verdict {
	var best string
	times := map[string]time.Duration{}
	for n := range cct.Node(lag.Len()) {
		name := lag.Frame(n).Function
		if times[name] += lag.Self(n).Time; times[name] > times[best] {
			best = name
		}
	}
	return Verdict{enclosing(best), best}
}

// intelliJ follows the heaviest callee while it holds over a quarter of the lag.
func intelliJ(lag *cct.Tree) stack {
	tree := functions(lag, func(*report.Frame) bool { return true }).Outline()
	n := cct.Root
	for len(tree.Children(n)) > 0 {
		heaviest := tree.Children(n)[0]
		if n != cct.Root && 4*tree.Inclusive(heaviest).Time <= tree.Inclusive(cct.Root).Time {
			break
		}
		n = heaviest
	}
	return tree.Path(n)
}

// matrix takes the call with the greatest depth × time among those with 30% of
// the lag or more. Matrix instruments only the app's methods. Its depth 0 is
// the dispatch, for which main.main stands here.
func matrix(lag *cct.Tree) stack {
	tree := functions(lag, inApp)
	least := tree.Total().Time * 3 / 10
	return bestStack(tree, func(calls stack, spent time.Duration) time.Duration {
		if spent < least {
			return 0
		}
		return spent * time.Duration(len(calls))
	})
}

// sentry takes the stack from the root with the greatest samples × app frames.
// Its frames differ by line.
func sentry(lag *cct.Tree) stack {
	return bestStack(lag, func(calls stack, spent time.Duration) time.Duration {
		return spent * time.Duration(len(appFunctions(calls)))
	})
}

// bestStack returns the path with the highest merit, and of equals the shorter.
func bestStack(tree *cct.Tree, merit func(calls stack, spent time.Duration) time.Duration) (best stack) {
	var most time.Duration
	for n, cost := range tree.Totals() {
		calls := tree.Path(cct.Node(n))
		if m := merit(calls, cost.Time); m > most {
			best, most = calls, m
		}
	}
	return best
}

func appFunctions(calls stack) (names []string) {
	for _, f := range calls {
		if inApp(f) {
			names = append(names, f.Function)
		}
	}
	return names
}

// byFunction groups by the innermost app function of a stack.
func byFunction(calls stack) Verdict {
	names := appFunctions(calls)
	if len(names) == 0 {
		return Verdict{}
	}
	culprit := names[len(names)-1]
	return Verdict{enclosing(culprit), culprit}
}

// byStack groups by all the app functions of a stack, with recursion collapsed.
func byStack(calls stack) Verdict {
	names := appFunctions(calls)
	for i, name := range names {
		names[i] = enclosing(name)
	}
	return Verdict{strings.Join(slices.Compact(names), " "), byFunction(calls).Culprit}
}

var closureNumbers = regexp.MustCompile(`(\.func\d+(\.\d+)*)+$`)

// enclosing keeps the compiler's numbering of closures out of a key, as any
// port of these rules to Go would.
func enclosing(function string) string { return closureNumbers.ReplaceAllString(function, "") }
