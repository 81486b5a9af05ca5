package render

import (
	"strings"

	"github.com/lagmon/lagmon/internal/doctor"
)

// Checks lists what the doctor found.
func Checks(t *Terminal, checks []doctor.Check) {
	rows := table{columns: []column{{"", fixed}, {"", fixed}, {"", wraps}}}
	for _, check := range checks {
		verdict := plain(string(check.Verdict))
		if check.Verdict == doctor.Problem {
			verdict = worse.of(string(check.Verdict))
		}
		rows.add(verdict, strong.of(check.Subject), plain(strings.Join(strings.Fields(check.Detail), " ")))
	}
	t.table(rows)
}
