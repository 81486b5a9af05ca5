package vitals

import (
	"syscall"
	"unsafe"

	"github.com/lagmon/lagmon/internal/latency"
)

// perfAttr is the first version of the kernel's perf_event_attr. The numbers in
// this file are from perf_event_open(2).
type perfAttr struct {
	kind, size                               uint32
	config, period, sampleType, format, bits uint64
	_                                        [2]uint64
}

const (
	perfHardware, perfSoftware = 0, 1

	// Counting in user mode alone is allowed under the kernel's default policy.
	perfDisabled, perfUserOnly = 1 << 0, 1<<5 | 1<<6
	// One read gives the count of events, the times enabled and running, and the values.
	perfGroupFormat         = 1<<0 | 1<<1 | 1<<3
	perfCloseOnExec         = 1 << 3
	perfEnable, perfDisable = 0x2400, 0x2401
)

// perfEvents are in the order of a Reading's slots, from ReadTaskClock.
var perfEvents = [...]perfAttr{
	{kind: perfSoftware, config: 1}, // task clock
	{kind: perfSoftware, config: 2}, // page faults
	{kind: perfHardware, config: 0}, // cycles
	{kind: perfHardware, config: 1}, // instructions
	{kind: perfHardware, config: 3}, // cache misses
}

// counters is one perf group. It is opened on first use and never closed, as
// the sampler's thread may be reading it.
var counters struct {
	tried, on bool
	opened    [len(perfEvents)]bool
	leader    uintptr // set last; 0 for none
}

//go:norace
func count(on bool) {
	if on && !counters.tried {
		counters.tried, counters.leader = true, openCounters()
	}
	if on != counters.on && counters.leader != 0 {
		request := uintptr(perfDisable)
		if counters.on = on; on {
			request = perfEnable
		}
		_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, counters.leader, request, 0) // if it fails, nothing is counted
	}
}

// openCounters takes whichever events the machine offers, if it offers the first.
func openCounters() (leader uintptr) {
	const none = ^uintptr(0)
	leader = none
	for i, attr := range perfEvents {
		attr.size, attr.format, attr.bits = uint32(unsafe.Sizeof(attr)), perfGroupFormat, perfUserOnly
		if i == 0 {
			attr.bits |= perfDisabled
		}
		fd, _, errno := syscall.Syscall6(syscall.SYS_PERF_EVENT_OPEN, uintptr(unsafe.Pointer(&attr)), uintptr(thread.id), none, leader, perfCloseOnExec, 0)
		if counters.opened[i] = errno == 0; i == 0 {
			if leader = fd; errno != 0 {
				return 0
			}
		}
	}
	return leader
}

// readCounters is under the same rules as readThread.
//
//go:norace
func readCounters(r *latency.Reading) {
	if counters.leader == 0 {
		return
	}
	var group [3 + len(perfEvents)]int64
	if _, _, errno := syscall.RawSyscall(syscall.SYS_READ, counters.leader, uintptr(unsafe.Pointer(&group)), unsafe.Sizeof(group)); errno != 0 {
		return
	}
	// A group that has only just been enabled has been so for no time.
	r[latency.ReadCountersEnabled], r[latency.ReadCountersRunning] = group[1]+1, group[2]+1
	values := group[3:]
	for i, opened := range counters.opened {
		if r[latency.ReadTaskClock+i] = -1; opened {
			r[latency.ReadTaskClock+i], values = values[0], values[1:]
		}
	}
}
