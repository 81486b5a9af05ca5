package issues

import (
	"math/rand/v2"
	"testing"
)

// onSystem has users with the same hours, whose lags are given.
func onSystem(os string, hours float64, lags ...int64) Environment {
	e := Environment{Settings: []Setting{{Dimension: OS, Value: os}}}
	for i, n := range lags {
		e.Users = append(e.Users, User{ID: int64(i), Hours: hours, Lags: n})
	}
	return e
}

func TestConcentrate(t *testing.T) {
	none := make([]int64, 8)
	for name, c := range map[string]struct {
		mac, linux Environment
		want       bool
	}{
		"only there":            {onSystem("darwin", 1, 3, 5, 2, 4, 6), onSystem("linux", 1, none...), true},
		"far more there":        {onSystem("darwin", 1, 30, 50, 20, 40, 60), onSystem("linux", 1, 3, 5, 2, 4, 6, 1), true},
		"too few users":         {onSystem("darwin", 1, 30, 50), onSystem("linux", 1, 0, 0), false},
		"one unlucky user":      {onSystem("darwin", 1, 1000, 0, 0, 0, 0), onSystem("linux", 1, none...), false},
		"hardly used elsewhere": {onSystem("darwin", 100, 3, 5, 2, 4, 6), onSystem("linux", 0.1, none...), false},
		"in step with use":      {onSystem("darwin", 10, 30, 31, 32, 33, 34), onSystem("linux", 1, 3, 3, 3, 3, 3, 3), false},
	} {
		found := Concentrate([]Environment{c.mac, c.linux})
		if got := len(found) == 1 && found[0].Setting.Value == "darwin"; got != c.want || len(found) > 1 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestChanceAloneSeldomLooksConcentrated(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const trials = 1000
	alarms := 0
	for range trials {
		environments := []Environment{onSystem("linux", 0), onSystem("darwin", 0), onSystem("windows", 0)}
		for id := range int64(40) {
			system := random.IntN(3)
			// Users differ in their hours, by system too, and in how prone they are.
			u, prone := User{ID: id, Hours: random.ExpFloat64() * float64(1+3*system)}, random.ExpFloat64()/4
			for at := random.ExpFloat64() / prone; at < u.Hours; at += random.ExpFloat64() / prone {
				u.Lags++
			}
			environments[system].Users = append(environments[system].Users, u)
		}
		if len(Concentrate(environments)) > 0 {
			alarms++
		}
	}
	if alarms > trials*significance {
		t.Errorf("%d false alarms in %d", alarms, trials)
	}
}

func TestParseSetting(t *testing.T) {
	for text, valid := range map[string]bool{"os=linux": true, "tag!=a=b": true, "os": false, "os=": false, "shoe=9": false} {
		if s, err := ParseSetting(text); (err == nil) != valid || valid && s.String() != text {
			t.Errorf("%q: %v, %v", text, s, err)
		}
	}
}
