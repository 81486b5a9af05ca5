package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/lagmon/lagmon/bench/causes/label"
	"github.com/lagmon/lagmon/internal/weave"
	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

//go:embed label testdata
var sources embed.FS

const driverModule = "example.com/tinydb"

// relocate moves the programs out of lagmon's module, so that the toolkit and
// the database driver are other modules than theirs, as in a real app.
var relocate = strings.NewReplacer(
	"github.com/lagmon/lagmon/bench/causes/testdata/tinydb", driverModule,
	"github.com/lagmon/lagmon/bench/causes", "example.com/app",
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop", weavetest.Loop,
)

// suite is one part. Its programs share a binary, and each has a folder in the cache.
type suite struct {
	part, work, cache string
	monitored         bool
	built             bool
}

func (s *suite) dir(program string) string { return filepath.Join(s.cache, s.part, program) }

// labels asks the binary, unless the cache has its answer.
func (s *suite) labels(ctx context.Context) ([]label.Label, error) {
	return cached(s.dir("labels.json"), func() (labels []label.Label, err error) {
		cmd, err := s.command(ctx, label.ListArg)
		if err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Environ(), "LAGMON=off")
		list, err := cmd.Output()
		if err != nil {
			return nil, err
		}
		err = json.Unmarshal(list, &labels)
		return labels, err
	})
}

// command builds the binary when it is first needed.
func (s *suite) command(ctx context.Context, arg string) (*exec.Cmd, error) {
	binary := filepath.Join(s.work, "programs")
	if !s.built {
		if err := s.build(ctx, binary); err != nil {
			return nil, fmt.Errorf("building the programs: %w", err)
		}
		s.built = true
	}
	cmd := exec.CommandContext(ctx, binary, arg)
	cmd.Stderr = os.Stderr
	return cmd, nil
}

func (s *suite) build(ctx context.Context, binary string) error {
	files := map[string]string{
		"go.mod":                 weavetest.GoMod + "require " + driverModule + " v1.0.0\nreplace " + driverModule + " => ./testdata/tinydb\n",
		"testdata/tinydb/go.mod": "module " + driverModule + "\ngo 1.26\n",
	}
	err := fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := sources.ReadFile(name)
		files[name] = relocate.Replace(string(text))
		return err
	})
	if err != nil {
		return err
	}
	dir, pkg, env := filepath.Join(s.work, "source"), "./testdata/"+s.part, []string{"GOWORK=off", "CGO_ENABLED=1"}
	if err := weavetest.WriteApp(dir, files); err != nil {
		return err
	}
	if !s.monitored {
		cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, pkg)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), os.Stderr
		return cmd.Run()
	}
	_, err = weave.Build(ctx, weave.Options{
		Dir: dir, Env: env, Packages: []string{pkg}, Output: binary,
		App: s.part, Release: "v1.0.0", Toolkit: weavetest.Toolkit, Log: os.Stderr,
	})
	return err
}

// cached reads a value from a file, or else computes it and writes it there.
func cached[T any](path string, compute func() (T, error)) (value T, err error) {
	if text, err := os.ReadFile(path); err == nil {
		err = json.Unmarshal(text, &value)
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	text, err := json.Marshal(value)
	if err != nil {
		return value, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return value, err
	}
	return value, os.WriteFile(path, text, 0o666)
}
