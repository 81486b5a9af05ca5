package render

import (
	"strings"
	"testing"
)

func TestAPanicIsNoFreeze(t *testing.T) {
	story := testStory()
	story.Panicked, story.Lag.Fatal, story.Lag.Panicked = 1, true, true
	out := draw(func(t *Terminal) { Story(t, story, options(TopDown)) }, 200, false)
	for words, want := range map[string]bool{"1 ended in a panic": true, "lag, which ended in a panic": true, "never ended": false, "still going on": false} {
		if strings.Contains(out, words) != want {
			t.Errorf("%q shown: %v\n%s", words, !want, out)
		}
	}

	var encoded strings.Builder
	if err := StoryJSON(&encoded, story, options(TopDown)); err != nil {
		t.Fatal(err)
	}
	if out := encoded.String(); !strings.Contains(out, `"panicked": 1,`) || !strings.Contains(out, `"panicked": true`) {
		t.Errorf("the issue's or the lag's panic is missing:\n%s", out)
	}

	story.Fatal = 3
	if got, want := fatal(story.Issue).String(), "2 never ended, 1 ended in a panic"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
