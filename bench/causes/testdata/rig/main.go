// Package rig plays the user of the labelled programs, and the world around them.
package rig

import (
	"encoding/json"
	"log"
	"os"
	"reflect"
	"runtime"

	"github.com/lagmon/lagmon/bench/causes/label"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

// Label saves each file of programs an import.
type Label = label.Label

// Life is what a program does before, in and after the event loop.
type Life struct{ Start, Run, Quit func() }

var (
	labels []Label
	lives  = map[string]Life{}
	output = json.NewEncoder(os.Stdout)
)

// GUI toolkits keep the main goroutine on the main thread.
func init() { runtime.LockOSThread() }

// Add registers a program that does everything inside the event loop.
func Add(run func(), truth Label) { AddLife(Life{Run: run}, truth) }

// AddLife registers a program.
func AddLife(life Life, truth Label) {
	if _, taken := lives[truth.Name]; taken {
		log.Fatalf("two programs are named %s", truth.Name)
	}
	labels, lives[truth.Name] = append(labels, truth), life
}

// Func names a function, so that the compiler checks the labels.
func Func(f any) string { return runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name() }

// Main runs the program that the argument names.
func Main() {
	if len(os.Args) != 2 {
		log.Fatalf("usage: %s %s|PROGRAM", os.Args[0], label.ListArg)
	}
	switch life, known := lives[os.Args[1]]; {
	case os.Args[1] == label.ListArg:
		Check(output.Encode(labels))
	case os.Args[1] == hogArg:
		hog()
	case known:
		call(life.Start)
		tinyloop.Run(func() { call(life.Run) })
		call(life.Quit)
	default:
		log.Fatalf("no program is named %s", os.Args[1])
	}
}

func call(optional func()) {
	if optional != nil {
		optional()
	}
}

// Check ends a program that cannot play its part.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must is Check for a call with a result.
func Must[T any](result T, err error) T {
	Check(err)
	return result
}
