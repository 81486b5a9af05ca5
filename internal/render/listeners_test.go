package render

import (
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

func TestListenersSayWhereAndHowSure(t *testing.T) {
	profile := issues.ListenerProfile{
		App: "notes", Hours: 1, Longer: []issues.Rate{{Than: 500, Episodes: 4, AtMost: 12, PerHour: 4}},
		Listeners: []issues.Listener{{
			Source: report.Source{Event: "click", Listener: "main.main.func7"}, Own: true, File: "notes/main.go", Line: 96, Release: "v1.0.0",
		}},
	}
	got := draw(func(t *Terminal) { Listeners(t, []issues.ListenerProfile{profile}, false) }, 120, false)
	for _, want := range []string{"main.main.func7 (click) main.go:96 in v1.0.0", "4 to 12"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
