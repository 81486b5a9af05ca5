// Command store measures how fast the store imports and groups lags on one
// core, how fast it answers once it is full, and how large it gets.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"text/tabwriter"
	"time"

	"github.com/lagmon/lagmon/internal/issues/store"
)

// rounds is how many equal imports fill the database.
const rounds = 10

var (
	lags       = flag.Int("lags", 1_000_000, "how many lags to import")
	causes     = flag.Int("issues", 5_000, "how many root causes they have")
	keep       = flag.String("db", "", "keep the database in this `file`; one that exists is only queried")
	cpuProfile = flag.String("cpuprofile", "", "write a CPU profile to this `file`")
)

func main() {
	flag.Parse()
	if *causes < 1 || *lags < rounds*lagsPerRun || flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "store: takes no arguments, at least %d lags and at least one issue\n", rounds*lagsPerRun)
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "store:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "lagmon-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if *cpuProfile != "" {
		out, err := os.Create(*cpuProfile)
		if err != nil {
			return err
		}
		defer out.Close()
		if err := pprof.StartCPUProfile(out); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	path := *keep
	if path == "" {
		path = filepath.Join(dir, "bench.db")
	}
	runtime.GOMAXPROCS(1)
	if _, err := os.Stat(path); err != nil {
		if err := fill(ctx, path, filepath.Join(dir, "reports")); err != nil {
			return err
		}
	}
	return measureQueries(ctx, path)
}

// fill times each import from opening the database to closing it.
func fill(ctx context.Context, path, folder string) error {
	fmt.Fprintln(os.Stderr, "generating reports")
	field, err := newField(*causes, *lags/rounds)
	if err != nil {
		return err
	}
	fmt.Printf("Import with grouping, on one core (target: 5000 lags/s, not falling)\n")
	fmt.Printf("A lag has %d samples on average, and takes %d bytes of its report.\n\n", field.samples/field.lags, field.bytes/field.lags)
	fmt.Printf("%12s %10s %10s\n", "lags held", "lags/s", "MB")
	held := 0
	for round := range rounds {
		if err := field.writeRound(folder, round); err != nil {
			return err
		}
		start := time.Now()
		added, err := importFolder(ctx, path, folder)
		if err != nil {
			return err
		}
		rate := float64(added) / time.Since(start).Seconds()
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		held += added
		fmt.Printf("%12d %10.0f %10.0f\n", held, rate, float64(info.Size())/1e6)
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
	}
	fmt.Printf("\nThe target for the size is 1500 MB at 1 million lags.\n\n")
	return nil
}

func importFolder(ctx context.Context, path, folder string) (int, error) {
	db, err := store.Create(ctx, path)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	imported, err := db.Import(ctx, []string{folder}, nil)
	if err != nil {
		return 0, err
	}
	if len(imported.Failed) > 0 {
		return 0, imported.Failed[0]
	}
	return imported.Lags, db.Close()
}

func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0) }
