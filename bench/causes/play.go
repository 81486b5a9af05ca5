package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lagmon/lagmon/bench/causes/label"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

const (
	// attempts is how often a program is run before a disturbed run is kept.
	attempts = 4
	// A hung program is killed once a freeze of patience is on disk, or after
	// hangLimit if none appears. Any other is broken if it outlasts runLimit.
	patience  = 1500 * time.Millisecond
	hangLimit = 5 * time.Second
	runLimit  = 30 * time.Second
)

func (s *suite) reports(program string) string { return filepath.Join(s.dir(program), "reports") }

// trial runs a program until it goes as planned, unless the cache has a run.
func (s *suite) trial(ctx context.Context, truth label.Label) (trial, error) {
	return cached(filepath.Join(s.dir(truth.Name), "trial.json"), func() (t trial, err error) {
		for range attempts {
			if t, err = s.play(ctx, truth); err != nil || t.departure() == "" {
				break
			}
			fmt.Fprintf(os.Stderr, "%s: %s\n", t.Name, t.departure())
		}
		return t, err
	})
}

func (s *suite) play(ctx context.Context, truth label.Label) (trial, error) {
	t, reports := trial{Label: truth}, s.reports(truth.Name)
	cmd, err := s.command(ctx, truth.Name)
	if err != nil {
		return t, err
	}
	if cmd.Dir, err = os.MkdirTemp(s.work, "home-"); err != nil {
		return t, err
	}
	var log bytes.Buffer
	cmd.Stdout, cmd.Env = &log, append(cmd.Environ(), "LAGMON=", "LAGMON_DIR="+reports)
	if err := errors.Join(os.RemoveAll(reports), os.MkdirAll(reports, 0o777)); err != nil {
		return t, err
	}
	if err := cmd.Start(); err != nil {
		return t, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()

	for start, running := time.Now(), true; running; {
		select {
		case err = <-exited:
			running = false
		case <-time.After(200 * time.Millisecond):
			age := time.Since(start)
			if age > runLimit || truth.Hangs && (age > hangLimit || freezeOnDisk(reports)) {
				t.Killed = cmd.Process.Kill() == nil || t.Killed
			}
		}
	}
	if err != nil && !t.Killed {
		return t, errors.Join(ctx.Err(), err)
	}
	for lines := json.NewDecoder(&log); lines.More(); {
		var e label.Episode
		if err := lines.Decode(&e); err != nil {
			return t, err
		}
		t.Episodes = append(t.Episodes, e)
	}
	return t, nil
}

func freezeOnDisk(reports string) bool {
	recorded, err := weavetest.ReadSpool(reports)
	return err == nil && slices.ContainsFunc(recorded.Lags, func(lag *report.Lag) bool {
		return lag.Fatal && lag.Latency() >= patience
	})
}
