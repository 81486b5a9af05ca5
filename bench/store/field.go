package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

const (
	users         = 2_000
	lagsPerRun    = 40
	causesPerRun  = 10
	healthyPerRun = 10
)

// field is the reports of a made-up app's users. Compressing a report takes
// longer than importing it, so one round's records are made once, and each
// round sends them under new runs, from other users and a later release.
type field struct {
	random *rand.Rand
	// records holds each run's records, less the header and the description.
	records              [][]byte
	lags, samples, bytes int
}

func newField(causes, lags int) (*field, error) {
	f := &field{random: rand.New(rand.NewPCG(1, 2))}
	app := newProgram(f.random, causes)
	// A few issues have most of the lags, as in any real app.
	popular := rand.NewZipf(f.random, 1.1, 2, uint64(causes-1))
	unseen := f.random.Perm(causes)
	for range lags / lagsPerRun {
		met := make([]int, causesPerRun)
		for i := range met {
			if met[i] = int(popular.Uint64()); i%4 == 0 && len(unseen) > 0 {
				met[i], unseen = unseen[0], unseen[1:]
			}
		}
		if err := f.addRun(app, met); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *field) addRun(app *program, causes []int) error {
	var out bytes.Buffer
	w := report.NewWriter(&out, report.Header{})
	if err := w.Write(&report.Run{}); err != nil {
		return err
	}
	out.Reset()
	for i := range lagsPerRun {
		lag := app.lag(causes[i%len(causes)])
		lag.ID, lag.Start = uint64(i+1), time.Duration(i)*runLength/lagsPerRun
		f.lags, f.samples = f.lags+1, f.samples+len(lag.Samples)
		if err := w.Write(lag); err != nil {
			return err
		}
	}
	if err := w.Write(app.usage(causes, healthyPerRun)); err != nil {
		return err
	}
	f.records, f.bytes = append(f.records, out.Bytes()), f.bytes+out.Len()
	return nil
}

func (f *field) writeRound(folder string, round int) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for i, records := range f.records {
		user := f.random.IntN(users)
		var header report.Header
		binary.LittleEndian.PutUint64(header.Install[:], uint64(user))
		binary.LittleEndian.PutUint64(header.Run[:], f.random.Uint64())
		var out bytes.Buffer
		if err := report.NewWriter(&out, header).Write(describe(user, round, i)); err != nil {
			return err
		}
		out.Write(records)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%06d%s", i, report.Ext)), out.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func describe(user, round, number int) *report.Run {
	built := time.Date(2026, time.Month(1+round), 1, 0, 0, 0, 0, time.UTC)
	version := fmt.Sprintf("v1.%d.0", round)
	platform := [][2]string{{"linux", "x11"}, {"linux", "wayland"}, {"windows", "windows"}, {"darwin", "cocoa"}}[user%4]
	return &report.Run{
		Started: built.Add(time.Duration(number) * time.Minute),
		Build: report.Build{
			App: module, Release: version, Version: version, Time: built, Package: module, Module: module, Go: "go1.26.0",
			Toolkit: report.Module{Path: toolkit, Version: "v2.7.1"}, Threshold: 100 * time.Millisecond,
		},
		System: report.System{OS: platform[0], Display: platform[1], Arch: "amd64", Scale: 1 + float32(user%3)/2, Cores: 4 << (user % 3), Memory: uint64(user) << 24},
	}
}
