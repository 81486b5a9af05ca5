package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/issues/store"
	"github.com/lagmon/lagmon/internal/render"
)

const defaultDB = "lagmon.db"

// globals are the flags of every command.
type globals struct {
	db, app string
}

// query runs ask on the database, which it does not create.
func (g *globals) query(cmd *cobra.Command, ask func(context.Context, issues.Querier) error) error {
	collectLess()
	db, err := store.Open(cmd.Context(), g.db)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no database at %s\nMake one with `lagmon run .` or `lagmon import PATH`, or name another with --db", g.db)
	}
	if err != nil {
		return err
	}
	return errors.Join(ask(cmd.Context(), db), db.Close())
}

// collectLess trades memory for time in work on the database, which is short and
// keeps little alive. A diff of two large files is the opposite.
func collectLess() { debug.SetGCPercent(400) }

func (g *globals) terminal(cmd *cobra.Command) *render.Terminal {
	t := render.NewTerminal(cmd.OutOrStdout())
	if g.db != defaultDB {
		t.Flags = " --db " + shellWord(g.db)
	}
	return t
}

var plainWord = regexp.MustCompile(`^[\w./:=+-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
