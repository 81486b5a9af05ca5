package rig

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

const (
	hogArg = "hog"
	// hogTime bounds a hog that nobody kills.
	hogTime = 2 * time.Second
)

// Budget is an amount of work, counted in the CPU time of the UI thread.
type Budget time.Duration

// Work begins a job that is as large however often the thread is kept waiting.
func Work(d time.Duration) Budget { return Budget(threadTime() + d) }

// Left says whether any of the work remains.
func (b Budget) Left() bool { return threadTime() < time.Duration(b) }

func threadTime() time.Duration {
	const clockThreadCPUTime = 3
	var t syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clockThreadCPUTime, uintptr(unsafe.Pointer(&t)), 0)
	return time.Duration(t.Nano())
}

// queueTime is 0 where the kernel keeps no scheduler statistics.
func queueTime() (queued time.Duration) {
	var ran int64
	stat, _ := os.ReadFile("/proc/thread-self/schedstat")
	fmt.Sscan(string(stat), &ran, &queued)
	return queued
}

// PinThread keeps the UI thread, and the children that it starts, on one core.
func PinThread() { pin(0, lastCore()) }

// PinProcess does so for every thread, as on a machine with one core.
func PinProcess() {
	core := lastCore()
	for _, task := range Must(os.ReadDir("/proc/self/task")) {
		pin(Must(strconv.Atoi(task.Name())), core)
	}
}

type coreSet [128]byte

func affinity(call uintptr, thread int, cores *coreSet) {
	if _, _, errno := syscall.RawSyscall(call, uintptr(thread), uintptr(len(cores)), uintptr(unsafe.Pointer(cores))); errno != 0 {
		Check(errno)
	}
}

func lastCore() (core int) {
	var allowed coreSet
	affinity(syscall.SYS_SCHED_GETAFFINITY, 0, &allowed)
	for i := range 8 * len(allowed) {
		if allowed[i/8]&(1<<(i%8)) != 0 {
			core = i
		}
	}
	return core
}

func pin(thread, core int) {
	var only coreSet
	only[core/8] = 1 << (core % 8)
	affinity(syscall.SYS_SCHED_SETAFFINITY, thread, &only)
}

// Hogs makes a provocation of n busy processes, which last for the slow episode.
func Hogs(n int) func() {
	return func() {
		for range n {
			cmd := exec.Command(Must(os.Executable()), hogArg)
			cmd.Env = append(cmd.Environ(), "LAGMON=off")
			cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
			Check(cmd.Start())
			go func() {
				for Slow() {
					time.Sleep(pause)
				}
				cmd.Process.Kill()
				cmd.Wait()
			}()
		}
	}
}

func hog() {
	for time.Since(began) < hogTime {
	}
}
