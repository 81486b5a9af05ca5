package main

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(saveJournal, rig.Label{Name: "save-journal", Cause: "io", IO: "file"})
	rig.Add(checkForUpdate, rig.Label{Name: "check-for-update", Cause: "io", IO: "network"})
	rig.Add(chatSend, rig.Label{Name: "chat-send", Cause: "io", IO: "network"})
	rig.Add(countOrders, rig.Label{Name: "count-orders", Cause: "io", IO: "database"})
	rig.Add(runFormatter, rig.Label{Name: "run-formatter", Cause: "io", IO: "process"})
}

func saveJournal() {
	journal, entry := rig.Must(os.Create("journal")), make([]byte, 64<<10)
	rig.Clicks(func() {
		for rig.Slow() && rig.More() {
			rig.Must(journal.WriteAt(entry, 0))
			rig.Check(journal.Sync())
		}
	})
}

func checkForUpdate() {
	url := rig.Web(func(http.ResponseWriter, *http.Request) { rig.Await() })
	rig.Clicks(func() { rig.Must(http.Get(url + "/latest")).Body.Close() })
}

func chatSend() {
	conn := rig.Must(net.Dial("tcp", rig.Serve(rig.Listen(), rig.Echo)))
	acks := bufio.NewReader(conn)
	rig.Clicks(func() {
		fmt.Fprintln(conn, "hello")
		rig.Must(acks.ReadString('\n'))
	})
}

func countOrders() {
	const query = "SELECT count(*) FROM orders"
	db := rig.Database(query)
	var orders int
	rig.Clicks(func() { rig.Check(db.QueryRow(query).Scan(&orders)) })
}

func runFormatter() {
	rig.Clicks(func() { rig.Check(exec.Command("sleep", rig.Seconds()).Run()) })
}
