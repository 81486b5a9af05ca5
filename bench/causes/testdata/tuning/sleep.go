package main

import (
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(flashButton, rig.Label{Name: "flash-button", Cause: "sleep"})
	rig.Add(showToast, rig.Label{Name: "show-toast", Cause: "sleep"})
}

func flashButton() {
	rig.Clicks(func() { time.Sleep(rig.Delay()) })
}

func showToast() {
	rig.Posts(func() { <-time.After(rig.Delay()) })
}
