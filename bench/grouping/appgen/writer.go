package appgen

import (
	"fmt"
	"strings"
)

// writer spells one package in one release. Its dice decide what differs from
// release to release: the order of functions, inlining and type arguments.
type writer struct {
	*App
	dice
	strings.Builder
	release, pkg int
}

func (w *writer) line(format string, arguments ...any) { fmt.Fprintf(w, format+"\n", arguments...) }

func (w *writer) writePackage() {
	for _, receiver := range receivers {
		w.line("type %s struct{ id int }\ntype %[1]sOf[T any] struct{ items []T }", receiver)
	}
	for _, f := range shuffled(w.dice, w.functions) {
		if f.pkg == w.pkg && f.binder == nil {
			w.writeFunction(f)
		}
	}
	if w.pkg != mainPackage {
		return
	}
	for _, b := range w.binders {
		w.writeBinder(b)
	}
	w.line("\nfunc main() {")
	for _, b := range w.binders {
		w.line("%s()", b.name)
	}
	w.line("rig.Play()\n}")
}

func (w *writer) writeBinder(b *binder) {
	// Inlined, it would rename its closures beyond what fullName can foresee.
	w.line("\n//go:noinline\nfunc %s() {", b.name)
	for _, h := range b.order(w.release) {
		fmt.Fprintf(w, "rig.%s(%d, ", h.bind, h.trigger)
		if h.middleware != nil {
			w.WriteString(w.reference(h.middleware) + "(")
		}
		if h.root.binder == nil {
			w.WriteString(w.reference(h.root))
		} else {
			w.line("func() {")
			w.writeBody(h.root)
			w.WriteString("}")
		}
		if h.middleware != nil {
			w.WriteString(")")
		}
		w.line(")")
	}
	w.line("}")
}

func (w *writer) writeFunction(f *function) {
	w.line("")
	if w.chance(0.4) {
		w.line("//go:noinline")
	}
	name := f.nameIn(w.release)
	switch {
	case f.receiver != "" && f.generic:
		name = fmt.Sprintf("(*%s[T]) %s", f.typeName(), name)
	case f.receiver != "":
		name = fmt.Sprintf("(*%s) %s", f.typeName(), name)
	case f.generic:
		name += "[T any]"
	}
	switch {
	case f.returnsFunc:
		w.line("func %s(next func()) func() {\nreturn func() {", name)
		defer w.line("}")
	case f.takesFunc:
		w.line("func %s(next func()) {", name)
	case f.recursion != notRecursive:
		w.line("func %s(depth int) {\nif depth > 0 {\n%s(depth - 1)", name, w.instance(f, "T"))
		if f.recursion == atBottom {
			w.line("return")
		}
		w.line("}")
	default:
		w.line("func %s() {", name)
	}
	w.writeBody(f)
	w.line("}")
}

func (w *writer) writeBody(f *function) {
	for _, s := range f.body {
		if w.chance(0.3) {
			w.line("// A remark that moves the lines below.")
		}
		s.write(w)
	}
}

// reference is an expression for the function, as this package must write it.
func (w *writer) reference(f *function) string {
	return w.instance(f, pick(w.dice, []string{"int", "string", "float64", "*rig.Row", "rig.Row"}))
}

func (w *writer) instance(f *function, typeArgument string) string {
	var qualifier, arguments string
	if f.pkg != w.pkg {
		qualifier = w.packages[f.pkg] + "."
	}
	if f.generic {
		arguments = "[" + typeArgument + "]"
	}
	if f.receiver == "" {
		return qualifier + f.nameIn(w.release) + arguments
	}
	return fmt.Sprintf("new(%s%s%s).%s", qualifier, f.typeName(), arguments, f.nameIn(w.release))
}

func (w *writer) block(opening string, body statement, closing string) {
	w.line("%s {", opening)
	body.write(w)
	w.line("}%s", closing)
}

func (c code) write(w *writer) { w.line("%s", c) }

func (l loop) write(w *writer) {
	start := "Start"
	if l.perLevel {
		start = "StartLevel"
	}
	w.block(fmt.Sprintf("for rig.%s(%d); rig.More();", start, l.slot), l.body, "")
}

func (b branch) write(w *writer) { w.block(fmt.Sprintf("if rig.Due(%d)", b.slot), b.body, "") }

func (c call) write(w *writer) {
	depth := ""
	if c.callee.recursion != notRecursive {
		depth = "rig.Depth()"
	}
	w.line("%s(%s)", w.reference(c.callee), depth)
}

func (s wrapped) write(w *writer) {
	if w.release < s.since {
		s.body.write(w)
		return
	}
	w.block(w.reference(s.wrapper)+"(func()", s.body, ")")
}

func (r repaint) write(w *writer) { w.line("tinyloop.Invalidate(%s)", w.reference(r.paint)) }
