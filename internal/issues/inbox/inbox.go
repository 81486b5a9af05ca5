// Package inbox finds reports as they arrive from testers: in files, folders
// and zips, nested and renamed.
package inbox

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lagmon/lagmon/internal/report"
)

// The limits of one zip, together with the zips inside it.
const (
	maxNesting  = 4
	maxEntries  = 200_000
	maxUnpacked = 4 << 30
	// maxInnerZip is lower, since a zip in a zip is read into memory.
	maxInnerZip = 256 << 20
)

// ErrNoReports is the error of a folder or zip that holds no report.
var ErrNoReports = errors.New("holds no lagmon reports")

// Visitor is told what Walk finds. Names inside a zip follow the zip's own.
type Visitor interface {
	// Report is given a file that should be a report. An error ends the walk.
	Report(name string, in io.Reader) error
	// Skipped is given a file in a folder or zip that is neither report nor zip.
	Skipped(name string)
	// Failed is given an error that names its file. The walk goes on.
	Failed(err error)
	// Advanced is told how many bytes of the files on disk have been dealt with.
	Advanced(done, total int64)
}

type walker struct {
	visitor Visitor
	// found counts the reports and the failures.
	found int
	// entries and unpacked are what the current outermost zip has used up.
	entries  int
	unpacked uint64
}

// Walk visits everything under paths, and returns the visitor's error if any.
func Walk(paths []string, visitor Visitor) error {
	w := walker{visitor: visitor}
	var done, total int64
	listings := make([]listing, len(paths))
	for i, root := range paths {
		listings[i] = list(root)
		for _, f := range listings[i].files {
			total += f.size
		}
	}
	for i, l := range listings {
		before := w.found
		for _, err := range l.problems {
			w.fail(err)
		}
		for _, f := range l.files {
			if err := w.file(f.name, f.name == paths[i]); err != nil {
				return err
			}
			done += f.size
			visitor.Advanced(done, total)
		}
		if w.found == before {
			w.failIn(paths[i], ErrNoReports)
		}
	}
	return nil
}

func (w *walker) fail(err error) {
	w.found++
	w.visitor.Failed(err)
}

func (w *walker) failIn(name string, err error) { w.fail(fmt.Errorf("%s: %w", name, err)) }

type listing struct {
	files    []diskFile
	problems []error
}

type diskFile struct {
	name string
	size int64
}

// list follows links to files, but not to folders below root, which could loop.
func list(root string) listing {
	info, err := os.Stat(root)
	if err != nil {
		return listing{problems: []error{err}}
	}
	if !info.IsDir() {
		return listing{files: []diskFile{{root, info.Size()}}}
	}
	var l listing
	// The separator makes WalkDir enter a root that is a link.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			l.problems = append(l.problems, err)
		} else if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && !isLitter(filepath.ToSlash(name)) {
			l.files = append(l.files, diskFile{name, info.Size()})
		}
		return nil
	})
	return l
}

// isLitter recognises what file managers leave behind, some of it under the
// name of a report.
func isLitter(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, "._") || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, base)
}

func (w *walker) file(name string, named bool) error {
	f, err := os.Open(name)
	if err != nil {
		w.fail(err)
		return nil
	}
	defer f.Close()
	in := bufio.NewReader(f)
	if !isZip(in) {
		return w.plain(name, in, named)
	}
	info, err := f.Stat()
	if err != nil {
		w.fail(err)
		return nil
	}
	w.entries, w.unpacked = 0, 0
	return w.zip(name, f, info.Size(), 1)
}

func isZip(in *bufio.Reader) bool {
	head, _ := in.Peek(4)
	return string(head) == "PK\x03\x04" || string(head) == "PK\x05\x06"
}

// plain passes on what looks like a report, or was meant as one.
func (w *walker) plain(name string, in *bufio.Reader, named bool) error {
	head, _ := in.Peek(len(report.Magic))
	if !named && !strings.HasSuffix(name, report.Ext) && !bytes.Contains(head, []byte(report.Magic[1:7])) {
		w.visitor.Skipped(name)
		return nil
	}
	w.found++
	return w.visitor.Report(name, in)
}

func (w *walker) zip(name string, in io.ReaderAt, size int64, nesting int) error {
	archive, err := zip.NewReader(in, size)
	if err == nil {
		err = w.admit(archive)
	}
	if err != nil {
		w.failIn(name, err)
		return nil
	}
	for _, entry := range archive.File {
		if entry.Mode().IsRegular() && !isLitter(entry.Name) {
			if err := w.entry(name+"/"+entry.Name, entry, nesting); err != nil {
				return err
			}
		}
	}
	return nil
}

// admit goes by the sizes that a zip declares, to which package zip holds it.
func (w *walker) admit(archive *zip.Reader) error {
	if w.entries += len(archive.File); w.entries > maxEntries {
		return fmt.Errorf("the zip is over the limit of %d files; unpack it and import the folder", maxEntries)
	}
	for _, entry := range archive.File {
		if w.unpacked += min(entry.UncompressedSize64, maxUnpacked+1); w.unpacked > maxUnpacked {
			return fmt.Errorf("the zip unpacks to over the limit of %d GB", maxUnpacked>>30)
		}
	}
	return nil
}

func (w *walker) entry(name string, entry *zip.File, nesting int) error {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		w.failIn(name, errors.New("it is encrypted; unpack the zip and import the folder"))
		return nil
	}
	content, err := entry.Open()
	if err != nil {
		w.failIn(name, err)
		return nil
	}
	defer content.Close()
	in := bufio.NewReader(content)
	if !isZip(in) {
		return w.plain(name, in, false)
	}
	inner, err := readInnerZip(in, entry.UncompressedSize64, nesting)
	if err != nil {
		w.failIn(name, err)
		return nil
	}
	return w.zip(name, bytes.NewReader(inner), int64(len(inner)), nesting+1)
}

func readInnerZip(in io.Reader, size uint64, nesting int) ([]byte, error) {
	switch {
	case nesting >= maxNesting:
		return nil, fmt.Errorf("zips are nested over the limit of %d deep", maxNesting)
	case size > maxInnerZip:
		return nil, fmt.Errorf("a zip inside a zip is over the limit of %d MB; unpack the outer one", maxInnerZip>>20)
	}
	return io.ReadAll(in)
}
