-- +goose Up

-- Times are in nanoseconds, and moments count them from 1970. Blobs are packed
-- as pack.go describes.

-- What reports said. Dictionaries come first: their rows never change.

CREATE TABLE frames (
    id       INTEGER PRIMARY KEY,
    function TEXT NOT NULL,
    file     TEXT NOT NULL,
    line     INTEGER NOT NULL,
    inlined  INTEGER NOT NULL,
    origin   TEXT NOT NULL,
    UNIQUE (function, line, file, inlined, origin)
);

CREATE TABLE sources (
    id       INTEGER PRIMARY KEY,
    listener TEXT NOT NULL,
    kind     TEXT NOT NULL,
    event    TEXT NOT NULL,
    widget   TEXT NOT NULL,
    UNIQUE (listener, kind, event, widget)
);

-- Names, wait reasons, and the JSON of builds, systems and settings.
CREATE TABLE texts (
    id   INTEGER PRIMARY KEY,
    text TEXT NOT NULL UNIQUE
);

CREATE TABLE releases (
    id      INTEGER PRIMARY KEY,
    app     TEXT NOT NULL,
    name    TEXT NOT NULL,
    -- The latest build, with its version and time.
    build   INTEGER NOT NULL REFERENCES texts,
    version TEXT NOT NULL,
    built   INTEGER NOT NULL,
    -- Sums over runs.
    runs    INTEGER NOT NULL,
    active  INTEGER NOT NULL,
    dropped INTEGER NOT NULL,
    UNIQUE (app, name)
);

CREATE TABLE installs (
    id  INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE
);

CREATE TABLE runs (
    id        INTEGER PRIMARY KEY,
    uid       TEXT NOT NULL,
    install   INTEGER NOT NULL REFERENCES installs,
    release   INTEGER NOT NULL REFERENCES releases,
    build     INTEGER NOT NULL REFERENCES texts,
    built     INTEGER NOT NULL,
    started   INTEGER NOT NULL,
    -- The thresholds and the cores: a cause.Setting.
    bounds    INTEGER NOT NULL REFERENCES texts,
    system    INTEGER NOT NULL REFERENCES texts,
    settings  INTEGER NOT NULL REFERENCES texts,
    -- The sequence number of the record that gave system and settings.
    described INTEGER NOT NULL,
    active    INTEGER NOT NULL,
    dropped   INTEGER NOT NULL,
    -- The sequence numbers of the records imported.
    seen      BLOB NOT NULL,
    -- The latest time that a record tells of.
    length    INTEGER NOT NULL,
    UNIQUE (uid, install)
);
CREATE INDEX runs_by_length ON runs (length, release);
CREATE INDEX runs_exposure ON runs (settings, install, release, active);

CREATE TABLE exits (
    run      INTEGER PRIMARY KEY REFERENCES runs,
    at       INTEGER NOT NULL,
    panicked INTEGER NOT NULL
);

CREATE TABLE lags (
    id           INTEGER PRIMARY KEY,
    run          INTEGER NOT NULL REFERENCES runs,
    number       INTEGER NOT NULL,
    seq          INTEGER NOT NULL,
    release      INTEGER NOT NULL REFERENCES releases,
    at           INTEGER NOT NULL,
    wait         INTEGER NOT NULL,
    handling     INTEGER NOT NULL,
    presentation INTEGER NOT NULL,
    fatal        INTEGER NOT NULL,
    panicked     INTEGER NOT NULL,
    -- The rest is what tracing found.
    source       INTEGER NOT NULL REFERENCES sources,
    site         INTEGER NOT NULL REFERENCES sites,
    contested    INTEGER NOT NULL,
    findings     BLOB NOT NULL,
    UNIQUE (run, number)
);
CREATE INDEX lags_by_site ON lags (site, release, run);
CREATE INDEX lags_fatal ON lags (release) WHERE fatal;
CREATE INDEX lags_contested ON lags (release, source) WHERE contested;

-- The rest of a lag is apart, so that scanning lags stays cheap.
CREATE TABLE lag_bodies (
    lag    INTEGER PRIMARY KEY REFERENCES lags,
    vitals BLOB NOT NULL,
    body   BLOB NOT NULL
);

-- These keep an earlier record of a withdrawn lag from counting if it comes late.
CREATE TABLE withdrawals (
    run    INTEGER NOT NULL REFERENCES runs,
    number INTEGER NOT NULL,
    seq    INTEGER NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;

-- One usage record. Its times count from the start of the run.
CREATE TABLE stretches (
    id       INTEGER PRIMARY KEY,
    run      INTEGER NOT NULL REFERENCES runs,
    ui       INTEGER NOT NULL,
    began    INTEGER NOT NULL,
    ended    INTEGER NOT NULL,
    active   INTEGER NOT NULL,
    dropped  INTEGER NOT NULL,
    cost     BLOB NOT NULL,
    timeline BLOB NOT NULL,
    -- Empty while the previous one holds.
    heap     BLOB NOT NULL
);
CREATE INDEX stretches_by_run ON stretches (run, began);

-- One source's part of one stretch.
CREATE TABLE activity (
    id      INTEGER PRIMARY KEY,
    run     INTEGER NOT NULL REFERENCES runs,
    release INTEGER NOT NULL REFERENCES releases,
    source  INTEGER NOT NULL REFERENCES sources,
    stretch INTEGER NOT NULL REFERENCES stretches,
    timings BLOB NOT NULL,
    vitals  BLOB NOT NULL,
    trees   BLOB NOT NULL
);
CREATE INDEX activity_by_source ON activity (release, source, run);
CREATE INDEX activity_by_run ON activity (run, stretch);

-- Where the app's callbacks are declared.
CREATE TABLE declarations (
    release INTEGER NOT NULL REFERENCES releases,
    source  INTEGER NOT NULL REFERENCES sources,
    file    TEXT NOT NULL,
    line    INTEGER NOT NULL,
    PRIMARY KEY (release, source, file, line)
) WITHOUT ROWID;

-- What the listeners that are closures call. Each also has a row with no callee.
CREATE TABLE closure_calls (
    release INTEGER NOT NULL REFERENCES releases,
    source  INTEGER NOT NULL REFERENCES sources,
    callee  TEXT NOT NULL,
    own     INTEGER NOT NULL,
    PRIMARY KEY (release, source, callee, own)
) WITHOUT ROWID;

-- What people decided. Rows are never deleted.

CREATE TABLE issues (
    id          TEXT PRIMARY KEY,
    app         TEXT NOT NULL,
    status      TEXT NOT NULL,
    decided     INTEGER NOT NULL,
    -- A resolved issue regresses in releases from fixed_in on, and after
    -- fixed_after. Either may be empty.
    fixed_in    TEXT NOT NULL,
    fixed_after TEXT NOT NULL,
    -- The issue that this is part of, or empty. Absorbed says that regrouping
    -- made it so, not a person.
    parent      TEXT NOT NULL,
    absorbed    INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX issues_by_parent ON issues (parent);

CREATE TABLE notes (
    id    INTEGER PRIMARY KEY,
    issue TEXT NOT NULL REFERENCES issues,
    at    INTEGER NOT NULL,
    text  TEXT NOT NULL
);
CREATE INDEX notes_by_issue ON notes (issue);

-- What follows from the above.

-- The blame.Version that grouped the lags.
CREATE TABLE grouping (version INTEGER NOT NULL);
INSERT INTO grouping VALUES (1);

-- The sum of activity, with the time that fast episodes spent by function.
CREATE TABLE activity_totals (
    id      INTEGER PRIMARY KEY,
    release INTEGER NOT NULL REFERENCES releases,
    source  INTEGER NOT NULL REFERENCES sources,
    timings BLOB NOT NULL,
    spent   BLOB NOT NULL,
    UNIQUE (release, source)
);

-- A site is the lags with one path. Regrouping moves sites, not lags.
CREATE TABLE sites (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    app     TEXT NOT NULL,
    -- The steps, as texts.
    path    BLOB NOT NULL,
    -- The build whose numbering of closures the path uses, or 0.
    release INTEGER NOT NULL,
    built   INTEGER NOT NULL,
    -- The earliest lag.
    first   INTEGER NOT NULL,
    depth   INTEGER NOT NULL,
    family  TEXT NOT NULL,
    closure TEXT NOT NULL,
    callee  TEXT NOT NULL,
    exit    TEXT NOT NULL,
    issue   TEXT NOT NULL,
    UNIQUE (path, release, built, app)
);
CREATE INDEX sites_by_family ON sites (family);
CREATE INDEX sites_by_issue ON sites (issue, depth);

-- In the next three tables, apps and functions are texts.

CREATE TABLE function_sites (
    app      INTEGER NOT NULL,
    function INTEGER NOT NULL,
    site     INTEGER NOT NULL REFERENCES sites,
    PRIMARY KEY (app, function, site)
) WITHOUT ROWID;

-- The calls on the paths of lags.
CREATE TABLE links (
    app      INTEGER NOT NULL,
    callee   INTEGER NOT NULL,
    caller   INTEGER NOT NULL,
    evidence BLOB NOT NULL,
    PRIMARY KEY (app, callee, caller)
) WITHOUT ROWID;

CREATE TABLE fast_calls (
    app     INTEGER NOT NULL,
    callee  INTEGER NOT NULL,
    caller  INTEGER NOT NULL,
    release INTEGER NOT NULL REFERENCES releases,
    PRIMARY KEY (app, callee, caller, release)
) WITHOUT ROWID;

-- Each issue with lags that is not part of another has a tally, to which new
-- lags are added, and a summary of it, which is all that a listing reads. It has
-- both for each release with lags, and under release 0 for all together.
CREATE TABLE tallies (
    id      INTEGER PRIMARY KEY,
    issue   TEXT NOT NULL REFERENCES issues,
    release INTEGER NOT NULL,
    tally   BLOB NOT NULL,
    UNIQUE (issue, release)
);

CREATE TABLE summaries (
    release INTEGER NOT NULL,
    issue   TEXT NOT NULL REFERENCES issues,
    summary BLOB NOT NULL,
    PRIMARY KEY (release, issue)
) WITHOUT ROWID;
