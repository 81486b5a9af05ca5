package store

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
)

func execute(t *testing.T, path, statement string) {
	db, err := sql.Open("sqlite3", path)
	check(t, err)
	_, err = db.Exec(statement)
	check(t, errors.Join(err, db.Close()))
}

// closedDB returns the path of a database with one issue.
func closedDB(t *testing.T) string {
	r := newRig(t)
	r.play(session{}, slow(busy(200, "main.onSave")))
	check(t, r.Close())
	return r.path
}

func TestUnusableDatabasesAreRefusedAndLeftAlone(t *testing.T) {
	changed := func(path, statement string) string {
		execute(t, path, statement)
		return path
	}
	damaged := closedDB(t)
	content, err := os.ReadFile(damaged)
	check(t, err)
	writeFile(t, damaged, content[:len(content)/3])

	for path, want := range map[string]error{
		writeFile(t, filepath.Join(t.TempDir(), "text"), bytes.Repeat([]byte("no database\n"), 100)):  ErrForeign,
		changed(filepath.Join(t.TempDir(), "other"), `CREATE TABLE accounts (name)`):                  ErrForeign,
		changed(closedDB(t), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`): ErrNewer,
		changed(closedDB(t), `UPDATE grouping SET version = 999`):                                     ErrNewer,
		damaged:     ErrCorrupt,
		t.TempDir(): ErrForeign,
	} {
		before, _ := os.ReadFile(path)
		if _, err := Create(t.Context(), path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: error %v, want %v", path, err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestOpenMakesNoDatabase(t *testing.T) {
	dir := t.TempDir()
	_, err := Open(t.Context(), filepath.Join(dir, "lagmon.db"))
	if left, _ := os.ReadDir(dir); !errors.Is(err, fs.ErrNotExist) || len(left) > 0 {
		t.Errorf("error %v, leaving %v", err, left)
	}
}

func TestAWriterLocksOutWritersButNotReaders(t *testing.T) {
	r := newRig(t)
	r.play(session{}, slow(busy(200, "main.onSave")))
	writer, err := r.begin(t.Context(), beginWriting, newCatalog())
	check(t, err)
	defer writer.release()

	db, err := open(t.Context(), r.path, 10*ms)
	check(t, err)
	defer db.Close()
	id := (&rig{T: t, DB: db}).only().ID
	if _, err := db.Triage(t.Context(), issues.Decision{Action: issues.Ignore, Issues: []string{id}}); !errors.Is(err, ErrLocked) {
		t.Errorf("error %v", err)
	}
}

func TestDamagedValuesAreReported(t *testing.T) {
	for _, damage := range []string{
		`UPDATE lag_bodies SET body = x'7e7e7e'`, `UPDATE tallies SET tally = substr(tally, 1, 20)`, `DELETE FROM frames`, `DELETE FROM runs`,
	} {
		r := newRig(t)
		r.play(session{}, slow(busy(200, "main.onSave")))
		id := r.only().ID
		execute(t, r.path, damage)
		if _, err := r.Issue(t.Context(), id, issues.Scope{}); !errors.Is(err, ErrCorrupt) {
			t.Errorf("%s: error %v", damage, err)
		}
	}
}

func TestOlderRulesAreRegroupedOnOpeningAndKeepDecisions(t *testing.T) {
	r := newRig(t)
	r.play(session{}, slow(busy(200, "main.onSave")))
	current := r.only().ID
	r.decide(issues.Decision{Action: issues.Ignore, Issues: []string{current}, Note: "by design"})
	check(t, r.Close())
	const former = "0123456789ab"
	execute(t, r.path, strings.ReplaceAll(`
		UPDATE issues SET id = FORMER; UPDATE notes SET issue = FORMER; UPDATE sites SET issue = FORMER;
		UPDATE tallies SET issue = FORMER; UPDATE summaries SET issue = FORMER; UPDATE grouping SET version = 0`, "FORMER", "'"+former+"'"))

	db, err := Open(t.Context(), r.path)
	check(t, err)
	defer db.Close()
	r.DB = db
	if d := r.detail(former); d.ID != current || r.only().Status != issues.Ignored || len(d.Notes) != 1 {
		t.Errorf("%s with notes %v", asJSON(t, d.Issue), d.Notes)
	}
}
