package follow

import (
	"maps"
	"testing"
)

func TestMatch(t *testing.T) {
	at := func(line int, own ...string) *Closure {
		return &Closure{Triggers: []string{"click"}, Own: own, Line: line}
	}
	for name, c := range map[string]struct {
		base, next Build
		want       map[string]string
	}{
		"two callers of one function": {
			Build{"f.func1": at(0, "git"), "f.func2": at(0, "git")},
			Build{"f.func2": at(0, "git"), "f.func3": at(0, "git")},
			map[string]string{"f.func2": "f.func1", "f.func3": "f.func2"},
		},
		"lines bear out a build that was used less": {
			Build{"f.func1": at(10, "save"), "f.func2": at(20), "f.func3": at(21), "f.func9": at(50)},
			Build{"f.func2": at(13, "save"), "f.func3": at(23), "f.func4": at(30)},
			map[string]string{"f.func2": "f.func1", "f.func3": "f.func2"},
		},
		"one name for different work": {Build{"f.func1": at(1, "save")}, Build{"f.func1": at(1, "open")}, nil},
		"a number out of range":       {Build{"f.func99999999999999999999": at(1)}, Build{"f.func99999999999999999999": at(1)}, nil},
	} {
		if got := Match(c.base, c.next); !maps.Equal(got, c.want) {
			t.Errorf("%s: matched %v, want %v", name, got, c.want)
		}
	}
}
