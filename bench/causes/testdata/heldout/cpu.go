package main

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"io"
	"math"
	"strings"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(prettyPrint, rig.Label{Name: "pretty-print", Cause: "cpu"})
	rig.Add(composeLayers, rig.Label{Name: "compose-layers", Cause: "cpu"})
	rig.Add(packProject, rig.Label{Name: "pack-project", Cause: "cpu"})
	rig.Add(springLayout, rig.Label{Name: "spring-layout", Cause: "cpu"})
	rig.Add(wordFrequencies, rig.Label{Name: "word-frequencies", Cause: "cpu"})
	rig.Add(typeAtTheTop, rig.Label{Name: "type-at-the-top", Cause: "cpu"})
	rig.Add(wrapForever, rig.Label{Name: "wrap-forever", Cause: "cpu", Hangs: true})
}

func prettyPrint() {
	response := rig.Must(json.Marshal(map[string][]string{"tags": rig.Words(5000)}))
	var pretty bytes.Buffer
	rig.Clicks(func() {
		for rig.More() {
			pretty.Reset()
			rig.Check(json.Indent(&pretty, response, "", "  "))
		}
	})
}

func composeLayers() {
	bounds := image.Rect(0, 0, 300, 200)
	canvas, layer := image.NewRGBA(bounds), image.NewNRGBA(bounds)
	draw.Draw(layer, bounds, image.NewUniform(color.NRGBA{R: 200, A: 90}), image.Point{}, draw.Src)
	rig.Paints(func() {
		for rig.More() {
			draw.Draw(canvas, bounds, layer, image.Point{}, draw.Over)
		}
	})
}

// packProject writes through io.Writers, all of it in memory.
func packProject() {
	file := []byte(rig.Text(4000))
	archive := rig.Must(flate.NewWriter(io.Discard, flate.BestCompression))
	rig.Clicks(func() {
		for rig.More() {
			rig.Must(archive.Write(file))
		}
	})
}

func repel(nodes []complex128) {
	for i, a := range nodes {
		for _, b := range nodes[:i] {
			apart := a - b
			nodes[i] += apart / complex(1+math.Hypot(real(apart), imag(apart))*1e3, 0)
		}
	}
}

func springLayout() {
	nodes := make([]complex128, 200)
	for i := range nodes {
		nodes[i] = complex(math.Sincos(float64(i)))
	}
	rig.Ticks(func() {
		for rig.More() {
			repel(nodes)
		}
	})
}

// wordFrequencies spends its time in the runtime's maps, and allocates nothing.
func wordFrequencies() {
	text, counts := rig.Text(20_000), map[string]int{}
	rig.Posts(func() {
		for rig.More() {
			for word := range strings.SplitSeq(text, " ") {
				counts[word]++
			}
		}
	})
}

// typeAtTheTop spends its time in memmove.
func typeAtTheTop() {
	document := bytes.Repeat([]byte("line\n"), 1<<20)
	rig.Clicks(func() {
		for rig.More() {
			copy(document[1:], document)
			document[0] = 'x'
		}
	})
}

// countLines never gets past a word that is wider than the line.
func countLines(text string, width int) (lines int) {
	for len(text) > width {
		text = text[strings.LastIndexByte(text[:width], ' ')+1:]
		lines++
	}
	return lines
}

func wrapForever() {
	text := rig.Text(500)
	rig.Clicks(func() { countLines(text, 40) }, func() { text += strings.Repeat("=", 80) })
}
