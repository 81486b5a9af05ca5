package cause

import (
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

func TestCauseOf(t *testing.T) {
	for _, c := range []struct {
		state         report.State
		reason, calls string
		want          issues.Cause
	}{
		{report.Running, "", "main.f runtime.asyncPreempt", issues.CPU},
		{report.Running, "", "main.f strings.Repeat runtime.mallocgc runtime.memclrNoHeapPointers", issues.GC},
		{report.Running, "", "main.f runtime.cgocall", issues.Native},
		{report.Running, "", "runtime.cgocall runtime.cgocallback main.f", issues.CPU},
		{report.Running, "", "", issues.CPU},
		{report.Native, "", "main.f runtime.cgocall", issues.Native},
		{report.Syscall, "", "main.f runtime.cgocall", issues.Native},
		{report.Runnable, "", "main.f", issues.Starved},
		{report.Syscall, "", "main.f os.ReadFile", issues.IO},
		{report.Waiting, "IO wait", "main.f", issues.IO},
		{report.Waiting, "select", "main.f net/http.Get runtime.selectgo", issues.IO},
		{report.Waiting, "chan receive", "net/http.Get main.f runtime.chanrecv", issues.Wait},
		{report.Waiting, "sync.WaitGroup.Wait", "main.f", issues.Wait},
		{report.Waiting, "sync.RWMutex.RLock", "main.f", issues.Lock},
		{report.Waiting, "semacquire", "main.f runtime.GC runtime.semacquire", issues.GC},
		{report.Waiting, "GC assist wait", "main.f", issues.GC},
		{report.Waiting, "sleep", "main.f time.Sleep", issues.Sleep},
	} {
		sample := report.Sample{State: c.state, Reason: c.reason}
		for _, name := range strings.Fields(c.calls) {
			frame := &report.Frame{Function: name, Origin: report.Std}
			if strings.HasPrefix(name, "main.") {
				frame.Origin = report.App
			}
			sample.Stack = &report.Stack{Frame: frame, Caller: sample.Stack}
		}
		if got := Of(sample).Cause(); got != c.want {
			t.Errorf("state %d, %q, in %s: %s, want %s", c.state, c.reason, c.calls, got, c.want)
		}
	}
}
