package main

/*
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void sort_mesh(void) {
	static int depths[5000];
	for (int i = 0; i < 5000; i++) depths[i] = rand() % 100000;
	qsort(depths, 5000, sizeof(int), by_value);
}

static int shape_glyph(int glyph) {
	for (int i = 0; i < 4000; i++) glyph = (glyph * 31 + i) % 65521;
	return glyph;
}

static void await_device(int millis) { poll(NULL, 0, millis); }

static void *capture(void *millis) {
	usleep((long)millis * 1000);
	return NULL;
}

static void grab_frame(long millis) {
	pthread_t camera;
	pthread_create(&camera, NULL, capture, (void *)millis);
	pthread_join(camera, NULL);
}
*/
import "C"

import (
	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(sortMesh, rig.Label{Name: "sort-mesh", Cause: "native"})
	rig.Add(shapeGlyphs, rig.Label{Name: "shape-glyphs", Cause: "native"})
	rig.Add(openAudioDevice, rig.Label{Name: "open-audio-device", Cause: "native"})
	rig.Add(grabFrame, rig.Label{Name: "grab-frame", Cause: "native"})
}

func sortMesh() {
	rig.Paints(func() {
		for rig.More() {
			C.sort_mesh()
		}
	})
}

// shapeGlyphs makes many short calls.
func shapeGlyphs() {
	glyph := C.int('a')
	rig.Clicks(func() {
		for rig.More() {
			glyph = C.shape_glyph(glyph)
		}
	})
}

func awaitDevice() { C.await_device(C.int(rig.Delay().Milliseconds())) }

func openAudioDevice() { rig.Clicks(awaitDevice) }

func grabFrame() {
	rig.Ticks(func() { C.grab_frame(C.long(rig.Delay().Milliseconds())) })
}

func stepStatement(string) error {
	awaitDevice()
	return nil
}
