package rig

import (
	"bufio"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io"
	"net"
)

// Engine carries out one statement, or fetches one row.
type Engine func(statement string) error

// Remote connects to a database server on the loopback interface, which is slow
// to answer the statement that it is given.
func Remote(slowStatement string) func() Engine {
	address := Serve(Listen(), func(conn net.Conn) {
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if lines.Text() == slowStatement {
				Await()
			}
			fmt.Fprintln(conn, "ok")
		}
	})
	return func() Engine {
		conn := Must(net.Dial("tcp", address))
		replies := bufio.NewReader(conn)
		return func(statement string) error {
			fmt.Fprintln(conn, statement)
			_, err := replies.ReadString('\n')
			return err
		}
	}
}

// Database opens a database whose every query has one row of one number.
func Database(connect func() Engine) *sql.DB {
	sql.Register("tiny", tinyDriver(connect))
	return Must(sql.Open("tiny", ""))
}

type tinyDriver func() Engine

func (d tinyDriver) Open(string) (driver.Conn, error) { return connection{d()}, nil }

type connection struct{ do Engine }

func (c connection) Prepare(text string) (driver.Stmt, error) { return statement{c, text}, nil }
func (c connection) Begin() (driver.Tx, error)                { return c, c.do("BEGIN") }
func (c connection) Commit() error                            { return c.do("COMMIT") }
func (c connection) Rollback() error                          { return c.do("ROLLBACK") }
func (connection) Close() error                               { return nil }

type statement struct {
	connection
	text string
}

func (statement) NumInput() int { return -1 }

func (s statement) Exec([]driver.Value) (driver.Result, error) {
	return driver.RowsAffected(1), s.do(s.text)
}

func (s statement) Query([]driver.Value) (driver.Rows, error) {
	return &cursor{connection: s.connection}, s.do(s.text)
}

type cursor struct {
	connection
	done bool
}

func (*cursor) Columns() []string { return []string{"n"} }

func (c *cursor) Next(row []driver.Value) error {
	if c.done {
		return io.EOF
	}
	c.done, row[0] = true, int64(1)
	return c.do("FETCH")
}
