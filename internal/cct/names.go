package cct

import (
	"path"
	"regexp"
	"strings"

	"github.com/lagmon/lagmon/internal/report"
)

// splitName cuts a function's full name after its package's import path. A
// name that is not Go's has no package.
func splitName(function string) (pkg, rest string) {
	head := function
	if i := strings.IndexAny(head, "[("); i >= 0 { // type arguments hold paths too
		head = head[:i]
	}
	base := strings.LastIndexByte(head, '/') + 1
	dot := strings.IndexByte(head[base:], '.')
	if dot < 0 {
		return "", function
	}
	// The linker escapes dots in the last element, as in "gopkg.in/yaml%2ev3".
	return strings.ReplaceAll(function[:base+dot], "%2e", "."), function[base+dot+1:]
}

// PackageOf returns the import path in a function's full name.
func PackageOf(function string) string {
	pkg, _ := splitName(function)
	return pkg
}

var majorVersion = regexp.MustCompile(`/v[0-9]+$`)

// ShortName returns a function's name as its callers write it, with only the
// last element of the import path and no type arguments.
func ShortName(function string) string {
	pkg, rest := splitName(function)
	if pkg == "" {
		return function
	}
	return lastElement(pkg) + "." + withoutTypeArguments(rest)
}

// ShortFile returns a file's name with only the last element of its folder.
func ShortFile(file string) string {
	return path.Join(lastElement(path.Dir(file)), path.Base(file))
}

func lastElement(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}

// IsRuntime reports whether a frame is in the machinery beneath the standard
// library's API, which nobody calls by name.
func IsRuntime(f *report.Frame) bool {
	if f.Origin != report.Std {
		return false
	}
	pkg := PackageOf(f.Function)
	if pkg == "" { // some assembly routines have bare names
		pkg = path.Dir(f.File)
	}
	return pkg == "runtime" || strings.HasPrefix(pkg, "internal/") || strings.HasPrefix(pkg, "vendor/")
}

// withoutTypeArguments gives all instances of a generic function one name.
func withoutTypeArguments(function string) string {
	first, last := strings.IndexByte(function, '['), strings.LastIndexByte(function, ']')
	if first < 0 || last < first {
		return function
	}
	return function[:first] + "[...]" + function[last+1:]
}

var closureSuffix = regexp.MustCompile(`(\.func|\.gowrap|\.deferwrap|-range)[0-9]+(\.[0-9]+)*$`)

// isClosure reports whether the compiler numbered the function, so that its
// name can pass to another when the source is edited.
func isClosure(function string) bool { return closureSuffix.MatchString(function) }
