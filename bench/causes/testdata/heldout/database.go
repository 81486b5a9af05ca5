package main

import (
	"context"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/bench/causes/testdata/tinydb"
)

func init() {
	rig.Add(commitInvoice, rig.Label{Name: "commit-invoice", Cause: "io", IO: "database"})
	rig.Add(listContacts, rig.Label{Name: "list-contacts", Cause: "io", IO: "database"})
	rig.Add(embeddedQuery, rig.Label{Name: "embedded-query", Cause: "io", IO: "database"})
}

func commitInvoice() {
	db := rig.Database("COMMIT")
	rig.Clicks(func() {
		tx := rig.Must(db.BeginTx(context.Background(), nil))
		rig.Must(tx.Exec("INSERT INTO invoices VALUES (?)", 120))
		rig.Check(tx.Commit())
	})
}

func listContacts() {
	db := rig.Database("FETCH")
	rig.Paints(func() {
		rows := rig.Must(db.Query("SELECT id FROM contacts"))
		for rows.Next() {
		}
		rig.Check(rows.Err())
	})
}

// embeddedQuery has a driver that waits in C for its disk, as SQLite's does.
func embeddedQuery() {
	db := tinydb.Open(func() tinydb.Engine { return stepStatement })
	rig.Clicks(func() { rig.Must(db.Exec("VACUUM")) })
}
