package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/triage"
)

// Folded writes a line for each stack, with its total in microseconds, as flame
// graph tools read it.
func Folded(w io.Writer, tree *cct.Tree) error {
	o := tree.ByFunction().Outline()
	return writeFolded(w, o, func(n cct.Node) string {
		if self := o.Self(n).Time.Microseconds(); self != 0 {
			return fmt.Sprint(self)
		}
		return ""
	})
}

// FoldedDiff writes two numbers for each stack, the base's and the new one's,
// as differential flame graphs need. Times are microseconds per episode.
func FoldedDiff(w io.Writer, c *triage.Comparison) error {
	step := time.Duration(1)
	if c.Unit == cct.Nanoseconds {
		step = time.Microsecond
	}
	return writeFolded(w, c.Diff, func(n cct.Node) string {
		if self := c.Diff.Self(n); self.Base/step != 0 || self.New/step != 0 {
			return fmt.Sprintf("%d %d", self.Base/step, self.New/step)
		}
		return ""
	})
}

// The format has no quoting, so its separators cannot be in a name.
var foldedSeparators = strings.NewReplacer(";", ":", " ", "_")

func writeFolded(w io.Writer, tree drawable, values func(cct.Node) string) error {
	out := bufio.NewWriter(w)
	if numbers := values(cct.Root); numbers != "" {
		fmt.Fprintln(out, "(no_stack)", numbers)
	}
	var stack []string
	tree.Walk(cct.Root, func(n cct.Node, depth int) bool {
		if depth > 0 {
			stack = append(stack[:depth-1], foldedSeparators.Replace(Clean(tree.Frame(n).Function)))
			if numbers := values(n); numbers != "" {
				fmt.Fprintln(out, strings.Join(stack, ";"), numbers)
			}
		}
		return true
	})
	return out.Flush()
}
