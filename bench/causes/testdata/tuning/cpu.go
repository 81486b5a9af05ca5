package main

import (
	"crypto/sha256"
	"regexp"
	"slices"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(logFilter, rig.Label{Name: "log-filter", Cause: "cpu"})
	rig.Add(sortColumn, rig.Label{Name: "sort-column", Cause: "cpu"})
	rig.Add(unlockVault, rig.Label{Name: "unlock-vault", Cause: "cpu"})
}

func logFilter() {
	log, pattern := rig.Text(2000), regexp.MustCompile(`(\w+ ){3}(error|fatal)\d+`)
	hits := 0
	rig.Clicks(func() {
		for rig.More() {
			if pattern.MatchString(log) {
				hits++
			}
		}
	})
}

func sortColumn() {
	names := rig.Words(10_000)
	shown := make([]string, len(names))
	rig.Clicks(func() {
		for rig.More() {
			copy(shown, names)
			slices.Sort(shown)
		}
	})
}

func unlockVault() {
	key := sha256.Sum256([]byte("passphrase"))
	rig.Clicks(func() {
		for rig.More() {
			key = stretchKey(key)
		}
	})
}

func stretchKey(key [32]byte) [32]byte {
	for range 2000 {
		key = sha256.Sum256(key[:])
	}
	return key
}
