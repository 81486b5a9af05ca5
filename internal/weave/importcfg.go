package weave

import (
	"bufio"
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
)

// importConfig is the file in which the go command tells the compiler and the
// linker where packages are.
type importConfig struct {
	text              []byte
	archives, renamed map[string]string
}

func readImportConfig(file string) (*importConfig, error) {
	text, err := os.ReadFile(file)
	c := &importConfig{text: text, archives: map[string]string{}, renamed: map[string]string{}}
	for line := range strings.Lines(string(text)) {
		verb, mapping, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch from, to, _ := strings.Cut(mapping, "="); verb {
		case "packagefile":
			c.archives[from] = to
		case "importmap":
			c.renamed[from] = to
		}
	}
	return c, err
}

// extendImportConfig adds the packages that a file does not have yet.
func extendImportConfig(file string, archives map[string]string) error {
	c, err := readImportConfig(file)
	if err != nil {
		return err
	}
	text := c.text
	for _, pkg := range slices.Sorted(maps.Keys(archives)) {
		if c.archives[pkg] == "" {
			text = fmt.Appendf(text, "\npackagefile %s=%s", pkg, archives[pkg])
		}
	}
	return os.WriteFile(file, append(text, '\n'), 0o666)
}

// archiveImporter reads types from the archives that the compiler will read.
type archiveImporter struct {
	config   *importConfig
	fset     *token.FileSet
	packages map[string]*types.Package
}

func (c *importConfig) importer(fset *token.FileSet) types.Importer {
	return archiveImporter{c, fset, map[string]*types.Package{"unsafe": types.Unsafe}}
}

func (a archiveImporter) Import(path string) (*types.Package, error) {
	path = cmp.Or(a.config.renamed[path], path)
	if known := a.packages[path]; known != nil && known.Complete() {
		return known, nil
	}
	archive, err := os.Open(a.config.archives[path])
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	data, err := gcexportdata.NewReader(bufio.NewReader(archive)) //nolint:staticcheck // deprecated for Go versions after the supported ones
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, a.fset, a.packages, path)
}
