package render

import (
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

func TestDoAndWaitWaitsForTheUI(t *testing.T) {
	for want, callee := range map[string]report.Frame{
		"waiting for the UI in ui.DoAndWait":                 {Function: "kit.io/ui.DoAndWait", Origin: report.Toolkit},
		"waiting for another goroutine in workers.DoAndWait": {Function: "lib.io/workers.DoAndWait", Origin: report.Library},
	} {
		call := issues.Call{Cause: issues.Wait, Callee: callee.Function, Stack: []report.Frame{std("runtime.gopark"), callee, own("sync")}}
		if got := deed(issues.Goroutine{}, call, nil).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
