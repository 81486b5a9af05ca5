package main

import (
	"sync"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

func init() {
	rig.Add(transferFunds, rig.Label{
		Name: "transfer-funds", Cause: "deadlock", Hangs: true, Other: rig.Func((*bank).audit), Decoy: rig.Func(awaitReminders),
	})
	rig.AddLife(rig.Life{Start: loadPlugins}, rig.Label{Name: "load-plugins", Cause: "deadlock", Hangs: true, Other: rig.Func(registerPlugin)})
	rig.AddLife(rig.Life{Run: browse, Quit: stopUploads}, rig.Label{Name: "stop-uploads", Cause: "deadlock", Hangs: true, Other: rig.Func(upload)})
}

type bank struct{ accounts, ledger sync.Mutex }

func (b *bank) audit() {
	b.ledger.Lock()
	defer b.ledger.Unlock()
	rig.Await()
	b.accounts.Lock()
	b.accounts.Unlock()
}

func (b *bank) transfer() {
	b.accounts.Lock()
	defer b.accounts.Unlock()
	b.ledger.Lock()
	b.ledger.Unlock()
}

func awaitReminders(due chan string) { <-due }

func transferFunds() {
	b := new(bank)
	go awaitReminders(make(chan string))
	rig.Clicks(b.transfer, rig.Go(b.audit))
}

// registerPlugin needs the event loop, which starts only once it is ready.
func registerPlugin(ready chan<- struct{}) {
	rig.PostAndWait(func() {})
	close(ready)
}

func loadPlugins() {
	ready := make(chan struct{})
	go registerPlugin(ready)
	<-ready
}

var uploads sync.WaitGroup

// upload reports to an event loop that has ended.
func upload(uploads *sync.WaitGroup) {
	defer uploads.Done()
	rig.PostAndWait(func() {})
}

func browse() {
	tinyloop.Click(func() {
		uploads.Add(1)
		go upload(&uploads)
	})
}

func stopUploads() { uploads.Wait() }
