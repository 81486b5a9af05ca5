// Package tinydb is a database/sql driver. It is built as a module of its own,
// as an app's driver is.
package tinydb

import (
	"bufio"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"io"
	"net"
)

// Engine carries out one statement, or fetches one row.
type Engine func(statement string) error

// Over is an Engine that sends each statement to a server, and reads its answer.
func Over(conn net.Conn) Engine { return remote{conn, bufio.NewReader(conn)}.roundTrip }

type remote struct {
	conn    net.Conn
	replies *bufio.Reader
}

func (r remote) roundTrip(statement string) error {
	if _, err := fmt.Fprintln(r.conn, statement); err != nil {
		return err
	}
	_, err := r.replies.ReadString('\n')
	return err
}

// Open opens a database whose every query has one row of one number.
func Open(connect func() Engine) *sql.DB {
	return sql.OpenDB(connector(connect))
}

type connector func() Engine

func (c connector) Driver() driver.Driver                        { return c }
func (c connector) Open(string) (driver.Conn, error)             { return connection{c()}, nil }
func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Open("") }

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
