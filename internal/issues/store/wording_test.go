package store

import (
	"errors"
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
)

func TestAPanicIsNoFreeze(t *testing.T) {
	r := newRig(t)
	lag := slow(waiting(400, "chan receive", "main.onSave"))
	lag.Fatal, lag.Panicked = true, true
	r.play(session{}, lag)
	issue := r.only()
	if issue.Panicked != 1 || issue.Cause == issues.Deadlock || !strings.Contains(issue.Title, "crashes the app with a panic") {
		t.Errorf("issue = %s", asJSON(t, issue))
	}
	equal(t, "the worst lag panicked", r.detail(issue.ID).Worst.Panicked, true)
}

func TestTitleOfADialogCallback(t *testing.T) {
	r := newRig(t)
	lag := slow(busy(200, "main.onConfirm"))
	lag.Source.Widget = "*dialog.dialog"
	r.play(session{}, lag)
	equal(t, "title", r.only().Title, "A click in a dialog lags because main.onConfirm keeps the CPU busy")
}

func TestAnUnknownReleaseListsTheKnown(t *testing.T) {
	r := newRig(t)
	r.play(session{})
	_, err := r.Issues(t.Context(), issues.IssueQuery{Scope: issues.Scope{Release: "1.0.0"}})
	if !errors.Is(err, issues.ErrNotFound) || !strings.Contains(err.Error(), `"v1.0.0"`) {
		t.Errorf("error = %v", err)
	}
}
