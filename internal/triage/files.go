package triage

import (
	"fmt"
	"os"
	"runtime"

	"github.com/lagmon/lagmon/internal/cct"
)

// CompareFiles compares two pprof files by one sample type, by default that
// which the new file prefers.
func CompareFiles(basePath, newPath, sampleType string) (*Comparison, error) {
	next, err := readProfile(newPath, sampleType)
	if err != nil {
		return nil, err
	}
	base, err := readProfile(basePath, sampleType)
	if err != nil {
		return nil, err
	}
	// CPU time against wall time is a fair question, and bytes against time none.
	if base.Unit != next.Unit || base.Type != next.Type && base.Unit != cct.Nanoseconds {
		return nil, fmt.Errorf("%s measures %s in %s, but %s measures %s in %s", basePath, base.Type, base.Unit, newPath, next.Type, next.Unit)
	}
	if base.Episodes <= 0 || next.Episodes <= 0 { // only totals can be compared
		base.Episodes, next.Episodes = 0, 0
	}
	c := &Comparison{Axis: ByFile, Measure: next.Measure, Base: Side{Name: basePath, Tree: base.Tree}, New: Side{Name: newPath, Tree: next.Tree}}
	c.Diff = cct.Compare(base.Tree, next.Tree, cct.DifferentCode)
	c.Answer = c.Diff.Answer("")
	return c, nil
}

func readProfile(path, sampleType string) (cct.Profile, error) {
	file, err := os.Open(path)
	if err != nil {
		return cct.Profile{}, err
	}
	defer file.Close()
	profile, err := cct.ReadProfile(file, sampleType)
	if err != nil {
		return cct.Profile{}, fmt.Errorf("%s: %w", path, err)
	}
	// The parser's garbage is many times the tree. Freeing it now keeps the next
	// step from growing the heap on top of it.
	runtime.GC()
	return profile, nil
}
