package weave

import (
	"bytes"
	"io"
	"strings"
)

// progressLog reads the output of go build -v. It counts the lines that name a
// package, and passes on the rest.
type progressLog struct {
	out     io.Writer
	verbose bool
	report  func(done, total int)

	compiled map[string]bool // by import path, for all of the app's packages
	done     int
	partial  []byte
}

func newProgressLog(out io.Writer, packages []goPackage, verbose bool, report func(done, total int)) *progressLog {
	if out == nil {
		out = io.Discard
	}
	l := &progressLog{out: out, verbose: verbose, report: report, compiled: map[string]bool{}}
	for _, p := range packages {
		l.compiled[p.ImportPath] = false
	}
	return l
}

func (l *progressLog) Write(data []byte) (int, error) {
	l.partial = append(l.partial, data...)
	for {
		line, rest, complete := bytes.Cut(l.partial, []byte("\n"))
		if !complete {
			return len(data), nil
		}
		l.line(string(line))
		l.partial = rest
	}
}

func (l *progressLog) line(line string) {
	// Every message has a space or a colon, and no import path does.
	isPackage := line != "" && !strings.ContainsAny(line, " \t:")
	if !isPackage || l.verbose {
		_, _ = io.WriteString(l.out, line+"\n")
	}
	if done, known := l.compiled[line]; known && !done && l.report != nil {
		l.compiled[line] = true
		l.done++
		l.report(l.done, len(l.compiled))
	}
}

func (l *progressLog) flush() { _, _ = l.out.Write(l.partial) }
