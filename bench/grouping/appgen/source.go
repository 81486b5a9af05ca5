package appgen

import (
	"embed"
	"fmt"
	"go/format"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

const (
	module = "example.com/app"
	// loopInThisModule is how rig imports the toolkit until it is copied.
	loopInThisModule = "github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

//go:embed rig/*.go
var rigSource embed.FS

var outsideImports = []string{
	"crypto/sha256", "encoding/json", "fmt", "os", "regexp", "slices", "sort", "strings", "time",
	weavetest.Loop, weavetest.Loop + "/rig",
}

// Source returns the files of one release, as weavetest.WriteApp takes them.
func (a *App) Source(release int) (map[string]string, error) {
	files := map[string]string{"tinyloop/go.mod": "module " + weavetest.Loop + "\n\ngo 1.26\n"}
	names, err := fs.Glob(rigSource, "rig/*.go")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		text, err := rigSource.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files["tinyloop/"+name] = strings.ReplaceAll(string(text), loopInThisModule, weavetest.Loop)
	}

	edits := newDice(a.seed, uint64(1+Releases+release))
	for pkg, name := range a.packages {
		w := &writer{App: a, dice: edits, release: release, pkg: pkg}
		w.writePackage()
		text, err := format.Source([]byte("package " + name + "\n" + a.importsOf(w.String()) + w.String()))
		if err != nil {
			return nil, fmt.Errorf("generated package %s: %w", name, err)
		}
		file := name + ".go"
		if pkg != mainPackage {
			file = name + "/" + file
		}
		files[file] = string(text)
	}
	return files, nil
}

func (a *App) importsOf(source string) string {
	paths := slices.Clone(outsideImports)
	for pkg := range a.packages {
		paths = append(paths, a.importPath(pkg))
	}
	var used []string
	for _, p := range paths {
		if regexp.MustCompile(`\b` + path.Base(p) + `\.[A-Z]`).MatchString(source) {
			used = append(used, fmt.Sprintf("%q", p))
		}
	}
	return "import (\n" + strings.Join(used, "\n") + "\n)\n"
}

func (a *App) importPath(pkg int) string {
	if pkg == mainPackage {
		return "main"
	}
	return module + "/" + a.packages[pkg]
}

func (f *function) nameIn(release int) string {
	if f.newName != "" && release >= f.renamedIn {
		return f.newName
	}
	return f.name
}

// typeName is the receiver's. Generic types need names of their own.
func (f *function) typeName() string {
	if f.generic {
		return f.receiver + "Of"
	}
	return f.receiver
}

// fullName is what a stack calls the function.
func (a *App) fullName(f *function, release int) string {
	if f.binder != nil {
		closures := slices.DeleteFunc(f.binder.order(release), func(h *handler) bool { return h.root.binder == nil })
		return fmt.Sprintf("main.%s.func%d", f.binder.name, 1+slices.IndexFunc(closures, func(h *handler) bool { return h.root == f }))
	}
	arguments := ""
	if f.generic {
		arguments = "[...]"
	}
	if f.receiver == "" {
		return a.importPath(f.pkg) + "." + f.nameIn(release) + arguments
	}
	return fmt.Sprintf("%s.(*%s%s).%s", a.importPath(f.pkg), f.typeName(), arguments, f.nameIn(release))
}

// order moves one more handler from last to first in each release, which
// renumbers the closures and hands their old names to others.
func (b *binder) order(release int) []*handler {
	cut := len(b.handlers) - release%max(len(b.handlers), 1)
	return slices.Concat(b.handlers[cut:], b.handlers[:cut])
}
