package corpus

import (
	"regexp"
	"strings"

	"github.com/lagmon/lagmon/bench/grouping/appgen"
)

// Cause is a planted cause of one app.
type Cause struct {
	App string
	appgen.Cause
}

// Name is unique in a corpus.
func (c *Cause) Name() string { return c.App + " " + c.Culprit[0] }

// nested matches what the compiler adds to a function's name for a closure in
// it, or in a function inlined into it.
var nested = regexp.MustCompile(`^\.(.+\.)?(func)?\d+$`)

// IsCulprit reports whether opening a function leads to the cause: it is the
// culprit under the name of any release, or a closure inside it.
func (c *Cause) IsCulprit(function string) bool {
	for _, name := range c.Culprit {
		if rest, ok := strings.CutPrefix(function, name); ok && (rest == "" || nested.MatchString(rest)) {
			return true
		}
	}
	return false
}
