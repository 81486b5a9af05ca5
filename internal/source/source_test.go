package source_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/source"
)

// repository commits a module in the folder "my app", with other files beside it.
func repository(t *testing.T) (module string, build report.Build) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	root := t.TempDir()
	module = filepath.Join(root, "my app")
	for name, content := range map[string]string{
		"my app/go.mod": "module example.com/app\n", "my app/ui/view.go": "package ui\r\n\r\nvar committed int\r\n",
		"my app/key.pem": "secret\n", "outside.go": "secret\n",
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink("../outside.go", filepath.Join(module, "link.go")) // not every system has links
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
		cmd.Dir, cmd.Env = root, append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "first")
	return module, report.Build{Module: "example.com/app", Commit: git("rev-parse", "HEAD")}
}

func TestLinesComeFromTheCommitAndStayInTheModule(t *testing.T) {
	module, build := repository(t)
	if err := os.WriteFile(filepath.Join(module, "ui", "view.go"), []byte("package ui\n\nvar edited int\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	checkout, err := source.Open(t.Context(), filepath.Join(module, "ui"), []report.Build{build})
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := checkout.Line(t.Context(), "example.com/app/ui/view.go", 3); line != "var committed int" {
		t.Errorf("line 3 is %q", line)
	}
	for _, number := range []int{-1, 0, 4} {
		if line, found := checkout.Line(t.Context(), "example.com/app/ui/view.go", number); found {
			t.Errorf("line %d is %q", number, line)
		}
	}
	for _, file := range []string{
		"example.com/app/../outside.go", "example.com/app/link.go", "example.com/app/key.pem", "../outside.go",
		"example.com/app/" + filepath.Join(module, "..", "outside.go"), filepath.Join(module, "..", "outside.go"),
	} {
		if line, _ := checkout.Line(t.Context(), file, 1); line == "secret" {
			t.Errorf("%s was read", file)
		}
	}
}

func TestOtherVersionsAreRefused(t *testing.T) {
	module, build := repository(t)
	for _, c := range []struct {
		builds []report.Build
		want   string
	}{
		{[]report.Build{build, build}, "not those of one build"},
		{[]report.Build{{Module: build.Module, Commit: build.Commit, Modified: true}}, "uncommitted changes"},
		{[]report.Build{{Module: build.Module, Commit: "HEAD"}}, "no git commit"},
		{[]report.Build{{Module: build.Module, Commit: "--batch"}}, "no git commit"},
		{[]report.Build{{Module: build.Module, Commit: strings.Repeat("a", 40)}}, "has commit aaaaaaaaaaaa"},
		{[]report.Build{{Module: "example.com/other", Commit: build.Commit}}, "checkout of example.com/other"},
	} {
		if _, err := source.Open(t.Context(), module, c.builds); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
