package render

import (
	"testing"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

func TestLibraryAssemblyIsOneLine(t *testing.T) {
	tree, caller := cct.New(), own("checksum")
	for line := range 30 {
		block := report.Frame{Function: "crypto/sha256.block", File: "crypto/sha256/block_amd64.s", Line: 100 + line, Origin: report.Std}
		tree.Add([]*report.Frame{&caller, &block}, cct.Cost{Time: 10 * ms, Samples: 5})
	}
	rows := newViewer(tree, testBuilds, cct.Answer{}, options(Lines)).lineRows()
	if len(rows) != 2 || rows[0].Frame != caller || rows[1].Self.Time != 300*ms {
		t.Errorf("got %+v", rows)
	}
}
