package main

import (
	"crypto/md5"
	"net/http"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

func init() {
	rig.Add(backgroundBackup, rig.Label{Name: "background-backup"})
	rig.Add(asyncSearch, rig.Label{Name: "async-search"})
}

func backgroundBackup() {
	go func() {
		for block := make([]byte, 1<<16); ; {
			block[0] = md5.Sum(block)[0]
		}
	}()
	clicks := 0
	rig.Calm(func() { clicks++ })
}

func asyncSearch() {
	url := rig.Web(func(http.ResponseWriter, *http.Request) { time.Sleep(300 * time.Millisecond) })
	answers := 0
	rig.Calm(func() {
		go func() {
			rig.Must(http.Get(url)).Body.Close()
			tinyloop.Post(func() { answers++ })
		}()
	})
}
