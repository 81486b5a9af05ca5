package cause

import (
	"slices"
	"strings"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues/symbol"
	"github.com/lagmon/lagmon/internal/report"
)

// ioByPackage has the standard packages that do I/O, or wait while another
// goroutine does it for them.
var ioByPackage = map[string]Factor{
	"database/sql": database,
	"os/exec":      process,
	"net":          network, "net/http": network, "net/rpc": network, "net/smtp": network, "crypto/tls": network,
	"os": file, "io/fs": file, "path/filepath": file,
}

// Libraries are known by words in their import paths, which outlast forks and versions.
var (
	databaseWords = []string{"sql", "postgres", "pgx", "lib/pq", "mongo", "redis", "bbolt", "boltdb", "badger", "leveldb", "pebble", "rocksdb", "duckdb", "lmdb", "gorm"}
	networkWords  = []string{"grpc", "websocket", "http", "x/net/", "ssh", "sftp", "dbus", "mqtt", "nats-io", "amqp", "quic-go"}
)

// ioRanks orders the sorts of I/O. A database may use the network, and a child
// process a file, so the higher one says more.
var ioRanks = []Factor{cpu, file, network, process, database}

// ioIn returns the sort of I/O that the app's innermost code called, or cpu.
func ioIn(stack *report.Stack) Factor {
	best, inApp := cpu, false
	for ; stack != nil && stack.Frame.Origin != report.Toolkit; stack = stack.Caller {
		// Further out only a database counts, for which the app may be the driver.
		if inApp && best == cpu {
			break
		}
		if f := ioOf(stack.Frame); slices.Index(ioRanks, f) > slices.Index(ioRanks, best) && (!inApp || f == database) {
			best = f
		}
		inApp = inApp || stack.Frame.Origin == report.App
	}
	return best
}

func ioOf(frame *report.Frame) Factor {
	name := frame.Function
	if call, stub := symbol.Cgo(name); stub && hasAnyPrefix(strings.TrimLeft(strings.TrimPrefix(call, "C."), "_"), "sqlite3_", "PQ", "mysql_") {
		return database
	}
	switch frame.Origin {
	case report.Library:
		pkg := strings.ToLower(cct.PackageOf(name))
		names := func(word string) bool { return strings.Contains(pkg, word) }
		switch {
		case slices.ContainsFunc(databaseWords, names):
			return database
		case slices.ContainsFunc(networkWords, names):
			return network
		case pkg == "golang.org/x/sys/unix":
			return ioOfSyscall(name)
		}
	case report.Std:
		if hasAnyPrefix(name, "os.(*Process).", "os.StartProcess") {
			return process
		}
		if pkg := cct.PackageOf(name); pkg != "syscall" {
			return ioByPackage[pkg]
		}
		return ioOfSyscall(name)
	}
	return cpu
}

// ioOfSyscall knows the system calls that apps make by themselves.
func ioOfSyscall(function string) Factor {
	switch name := function[strings.LastIndexByte(function, '.')+1:]; {
	case hasAnyPrefix(name, "Wait", "ForkExec"):
		return process
	case hasAnyPrefix(name, "Connect", "Accept", "Recv", "Sendto", "Sendmsg"):
		return network
	case hasAnyPrefix(name, "Flock", "FcntlFlock", "Fsync", "Fdatasync", "Msync", "Sync", "Open", "Stat", "Pread", "Pwrite"):
		return file
	}
	return cpu
}

// presents reports whether a function hands a frame to the display.
func presents(function string) bool { return strings.Contains(function, "SwapBuffers") }

// draws reports whether a function is a binding of OpenGL.
func draws(function string) bool {
	call, _ := symbol.Cgo(function)
	return strings.HasPrefix(call, "C.glow") || len(call) > 4 && strings.HasPrefix(call, "C.gl") && call[4] >= 'A' && call[4] <= 'Z' ||
		strings.Contains(function, "go-gl/gl/") || strings.Contains(function, "MakeContextCurrent")
}
