package main

// distinct runs f under 40 different functions. A recursive one would be found
// in the runtime's small cache of frame sizes, as a real stack is not.
func distinct(f func()) {
	ten[[1]byte](func() { ten[[2]byte](func() { ten[[3]byte](func() { ten[[4]byte](f) }) }) })
}

// Each shape of type argument gets code of its own.
//
//go:noinline
func ten[T any](f func()) { a[T](f) }

//go:noinline
func a[T any](f func()) { b[T](f) }

//go:noinline
func b[T any](f func()) { c[T](f) }

//go:noinline
func c[T any](f func()) { d[T](f) }

//go:noinline
func d[T any](f func()) { e[T](f) }

//go:noinline
func e[T any](f func()) { g[T](f) }

//go:noinline
func g[T any](f func()) { h[T](f) }

//go:noinline
func h[T any](f func()) { i[T](f) }

//go:noinline
func i[T any](f func()) { f() }
