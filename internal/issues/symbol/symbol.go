// Package symbol tells from its name what sort of function a frame is in.
package symbol

import (
	"regexp"
	"strings"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

var numbering = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?[0-9]+|-range[0-9]+)+$`)

// Number returns what the compiler appended to the name of a closure, and
// nothing for any other function.
func Number(function string) string {
	if function == "" || function[len(function)-1] > '9' {
		return ""
	}
	return numbering.FindString(function)
}

// Cgo reports whether cgo generated a function. If that calls a C function, it
// also returns the name by which Go code knows it, such as "C.sleep".
func Cgo(function string) (call string, generated bool) {
	own := function[strings.LastIndexByte(function, '.')+1:]
	if !strings.HasPrefix(own, "_") {
		return "", false
	}
	for _, prefix := range []string{"_Cfunc_", "_C2func_"} {
		if name, ok := strings.CutPrefix(own, prefix); ok {
			return "C." + name, true
		}
	}
	return "", strings.HasPrefix(own, "_cgo") || strings.HasPrefix(own, "_Cgo")
}

// IsWidgetMethod reports whether a frame is a method in one of the toolkit's
// public widget packages.
func IsWidgetMethod(frame *report.Frame) bool {
	if name := frame.Function; frame.Origin != report.Toolkit || !strings.Contains(name, "widget.") && !strings.Contains(name, "dialog.") || Number(name) != "" {
		return false
	}
	pkg := cct.PackageOf(frame.Function)
	base := pkg[strings.LastIndexByte(pkg, '/')+1:]
	return (base == "widget" || base == "dialog") && !strings.Contains(pkg, "/internal/") &&
		strings.Count(strings.ReplaceAll(strings.TrimPrefix(frame.Function, pkg), "[...]", ""), ".") > 1
}
