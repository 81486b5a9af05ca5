package rig

import (
	"bufio"
	"database/sql"
	"fmt"
	"net"

	"github.com/lagmon/lagmon/bench/causes/testdata/tinydb"
)

// Database starts a server that is slow to answer one statement, and connects to it.
func Database(slowStatement string) *sql.DB {
	address := Serve(Listen(), func(conn net.Conn) {
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if lines.Text() == slowStatement {
				Await()
			}
			fmt.Fprintln(conn, "ok")
		}
	})
	return tinydb.Open(func() tinydb.Engine { return tinydb.Over(Must(net.Dial("tcp", address))) })
}
