package main

/*
#include <unistd.h>

static unsigned decode_block(unsigned state) {
	for (int i = 0; i < 500000; i++) state = state * 1664525u + (state >> 7);
	return state;
}

static void scan_page(int micros) { if (micros) usleep(micros); }
*/
import "C"

import (
	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(decodeVideo, rig.Label{Name: "decode-video", Cause: "native"})
	rig.Add(scanPage, rig.Label{Name: "scan-page", Cause: "native"})
}

func decodeVideo() {
	state := C.uint(1)
	rig.Ticks(func() {
		for rig.More() {
			state = C.decode_block(state)
		}
	})
}

func scanPage() {
	rig.Clicks(func() { C.scan_page(C.int(rig.Delay().Microseconds())) })
}
