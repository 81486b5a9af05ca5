package cct_test

import (
	"bytes"
	"compress/gzip"
	"maps"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

func TestProfileRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := anyTree.Draw(t, "tree")
		var file bytes.Buffer
		if err := tree.WriteProfile(&file); err != nil {
			t.Fatal(err)
		}
		read, err := cct.ReadProfile(&file, "")
		if err != nil {
			t.Fatal(err)
		}
		if !maps.Equal(costs(read.Tree), costs(tree)) || read.Episodes != tree.Episodes || read.Measure != cct.WallTime {
			t.Fatalf("read %v, want %v", costs(read.Tree), costs(tree))
		}
	})
}

func TestDiffProfileIsPerEpisodeWithANegativeBase(t *testing.T) {
	var file bytes.Buffer
	if err := cct.Compare(tree(10, "main a 40"), tree(2, "main b 600"), cct.SameCode).WriteProfile(&file, cct.WallTime); err != nil {
		t.Fatal(err)
	}
	p, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int64{}
	for _, s := range p.Sample {
		got[s.Location[0].Line[0].Function.Name] += s.Value[1]
	}
	if want := (map[string]int64{"main.a": int64(-4 * ms), "main.b": int64(300 * ms)}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReadsTheRuntimesOwnProfiles(t *testing.T) {
	var file bytes.Buffer
	if err := pprof.Lookup("goroutine").WriteTo(&file, 0); err != nil {
		t.Fatal(err)
	}
	read, err := cct.ReadProfile(&file, "")
	if err != nil || read.Measure != (cct.Measure{Type: "goroutine", Unit: "count"}) {
		t.Fatal(read.Measure, err)
	}
	found := read.Explain("github.com/lagmon/lagmon/internal/cct_test." + t.Name()).Culprit
	if found == nil || found.New != 1 || found.Calls != "runtime/pprof.(*Profile).WriteTo" {
		t.Errorf("this test's goroutine was read as %+v", found)
	}
}

func TestOriginsAreGuessedFromPaths(t *testing.T) {
	frames := []*report.Frame{
		{Function: "runtime.main", File: "/usr/local/go/src/runtime/proc.go", Origin: report.Std},
		{Function: "main.main", File: "C:/notes/main.go", Origin: report.App},
		{Function: "notes/store.Save", File: "/home/dev/notes/store/save.go", Origin: report.App},
		{Function: "lib.org/text.Shape", File: "/go/pkg/mod/lib.org/text@v1.0.0/shape.go", Origin: report.Library},
		{Function: "sort.Sort", File: "sort/sort.go", Origin: report.Std},
	}
	written := cct.New()
	written.Add(frames, cct.Cost{Time: ms})
	var file bytes.Buffer
	if err := written.WriteProfile(&file); err != nil {
		t.Fatal(err)
	}
	read, err := cct.ReadProfile(&file, "")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(read.Frames(), written.Frames()) {
		t.Errorf("got %v, want %v", read.Frames(), written.Frames())
	}
}

func TestBadProfilesAreRefused(t *testing.T) {
	written := func(t *cct.Tree) []byte {
		var file bytes.Buffer
		_ = t.WriteProfile(&file)
		return file.Bytes()
	}
	zipped := func(data []byte) []byte {
		var file bytes.Buffer
		w := gzip.NewWriter(&file)
		_, _ = w.Write(data)
		_ = w.Close()
		return file.Bytes()
	}
	good := written(tree(1, "main a 10"))
	for _, c := range []struct {
		data             []byte
		sampleType, want string
	}{
		{nil, "", "not a pprof profile"},
		{[]byte("some notes\n"), "", "not a pprof profile"},
		{good[:len(good)/2], "", "unexpected EOF"},
		{zipped(good), "", "compressed twice"},
		{good, "alloc_space", "samples wall"},
		{written(tree(1, strings.Repeat("a ", report.MaxDepth+1)+"2")), "", "limit of 4096 frames"},
		{bytes.Repeat([]byte{0x12, 0}, 8_000_001), "", "limit of 8000000 samples"},
		{bytes.Repeat(zipped(make([]byte, 1<<20)), cct.MaxProfileSize>>20+1), "", "limit of 256 MB"},
	} {
		if _, err := cct.ReadProfile(bytes.NewReader(c.data), c.sampleType); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
