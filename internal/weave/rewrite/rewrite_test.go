package rewrite

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const widgets = `package kit

type Tapper interface {
	Zoom()
	Tapped()
	Area() int
}

type List struct {
	OnSelected func(int)
	Validator  func() error
	Length     func() int
}

type layout struct{ list *List }

func (l *List) choose(t Tapper) {
	t.Tapped() // handler
	if cb := l.OnSelected; cb != nil {
		cb(1) // copied
	}
	if err := l.Validator(); err != nil { // query
		_ = l.Length() // frequent
	}
	defer l.OnSelected(2) // deferred
	if l.OnSelected(3); true { // header
		l, cb := 0, l.OnSelected
		cb(l) // shadowed
	}
}

func (a *layout) update() { a.list.OnSelected(4) } // foreign
`

func weaveText(t *testing.T, rules *Rules, source string) (woven, glue string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kit.go")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	result, err := Package(rules, []string{path}, func(*token.FileSet) types.Importer { return importer.Default() })
	if err != nil {
		return "", "", err
	}
	for _, text := range result.Added {
		glue += string(text)
	}
	return string(result.Changed[path]), glue, nil
}

func TestCallsAreHookedOnTheirOwnLines(t *testing.T) {
	rules := &Rules{Package: "kit", Handlers: []string{"Tapped"}, Callbacks: &Callbacks{Queries: []string{"Validator"}}}
	for name, source := range map[string]string{"plain": widgets, "from Windows": "\ufeff" + strings.ReplaceAll(widgets, "\n", "\r\n")} {
		woven, glue, err := weaveText(t, rules, source)
		if err != nil {
			t.Fatal(name, err)
		}
		fset := token.NewFileSet()
		var files []*ast.File
		for _, text := range []string{woven, glue} {
			file, err := parser.ParseFile(fset, "", text, 0)
			if err != nil {
				t.Fatal(name, err)
			}
			files = append(files, file)
		}
		if _, err := (&types.Config{Importer: importer.Default()}).Check("kit", fset, files, nil); err != nil {
			t.Fatal(name, err)
		}

		lines := strings.Split(woven, "\n")[1:] // after the //line comment
		for i, original := range strings.Split(widgets, "\n") {
			_, mark, _ := strings.Cut(original, "// ")
			hook, hooked := map[string]string{
				"handler": "lagmonMethod(t, 1), t)", "copied": "lagmonCode(cb), l)", "query": "lagmonAfter(",
				"shadowed": "lagmonCode(cb), nil)", "foreign": "lagmonCode(a.list.OnSelected), nil)",
			}[mark]
			if line := strings.TrimSuffix(lines[i], "\r"); hooked && !strings.Contains(line, hook) || !hooked && line != original {
				t.Errorf("%s: line %d is %s", name, i+1, line)
			}
		}
		if strings.Count(glue, `"*kit.List"`) != 4 {
			t.Errorf("%s: not every callback is the list's:\n%s", name, glue)
		}
	}
}

func TestEveryUnmatchedRuleIsNamed(t *testing.T) {
	_, _, err := weaveText(t, &Rules{
		Entries: []Entry{{In: "(*List).choose"}, {In: "gone"}}, Calls: []Call{{In: "(*layout).update", Callee: "Selected"}}, Queue: "job",
	}, widgets)
	want := "found no function gone, no call of Selected in (*layout).update, no struct job, no literal of job"
	if mismatch := new(MismatchError); !errors.As(err, &mismatch) || err.Error() != want {
		t.Errorf("error %v", err)
	}
}
