package store

import (
	"crypto/sha256"

	"github.com/lagmon/lagmon/internal/issues/blame"
)

// digest is a short key for something with a long name.
type digest [16]byte

func digestOf(p packer) digest {
	sum := sha256.Sum256(p)
	return digest(sum[:len(digest{})])
}

// site is a row of sites.
type site struct {
	id    int64
	app   string
	path  blame.Path
	links []digest
	first int64
	issue string

	// What the batch changes.
	isNew, earlier bool
}

func (s *site) setPath(path blame.Path) {
	s.path = path
	p := make(packer, 0, 256)
	for _, l := range path.Links() {
		p = p[:0]
		p.string(s.app, l.Caller, l.Callee)
		s.links = append(s.links, digestOf(p))
	}
}

func (t *tx) loadSite(id int64) *site {
	s := &site{id: id}
	var packed []byte
	t.row(into{&s.app, &packed, &s.issue}, `SELECT app, path, issue FROM sites WHERE id = ?`, id)
	path := t.unpack(packed).strings()
	if len(path) < 2 {
		t.corrupt("a path is missing")
		path = make([]string, 2)
	}
	s.setPath(path)
	return s
}

// site returns the site of a lag, which it stores if it is new.
func (b *batch) site(r *run, path blame.Path, at int64) *site {
	var release, built int64
	if path.Numbered() {
		release, built = r.release, r.built
	}
	identity := make(packer, 0, 512)
	identity.strings(path)
	packedPath := identity.blob()
	identity.string(r.app)
	identity.int(release, built)
	key := digestOf(identity)

	s := b.sites[key]
	if s == nil {
		s = &site{app: r.app, first: at}
		s.setPath(path)
		if s.isNew = !b.row(into{&s.id, &s.first}, `SELECT id, first FROM sites WHERE digest = ?`, key[:]); s.isNew {
			s.id = b.exec(`
				INSERT INTO sites (digest, app, path, release, built, first, depth, family, closure, exit, issue)
				VALUES (?, ?, ?, ?, ?, ?, 0, '', '', '', '')`, key[:], r.app, packedPath, release, built, at)
			for _, link := range s.links {
				b.exec(`INSERT OR IGNORE INTO link_sites VALUES (?, ?)`, link[:], s.id)
			}
		}
		b.sites[key] = s
	}
	if at < s.first {
		s.first, s.earlier = at, true
	}
	return s
}

// link is a row of links.
type link struct {
	before, now blame.Evidence
}

func (l *link) add(e blame.Evidence, sign int64) { l.now = l.now.Plus(e, sign) }

func (b *batch) link(key digest) *link {
	l := b.links[key]
	if l == nil {
		l = new(link)
		var evidence []byte
		if b.row(into{&evidence}, `SELECT evidence FROM links WHERE digest = ?`, key[:]) {
			l.before = b.unpack(evidence).evidence()
			l.now = l.before
		}
		b.links[key] = l
	}
	return l
}

// saveLinks returns the sites with a link whose verdict has changed.
func (b *batch) saveLinks() []int64 {
	var unsettled []int64
	for key, l := range b.links {
		if l.now == l.before {
			continue
		}
		var evidence packer
		evidence.evidence(l.now)
		b.exec(`INSERT OR REPLACE INTO links VALUES (?, ?)`, key[:], evidence.blob())
		if l.now.Verdict() != l.before.Verdict() {
			unsettled = append(unsettled, column[int64](b.tx, `SELECT site FROM link_sites WHERE link = ?`, key[:])...)
		}
	}
	return unsettled
}
