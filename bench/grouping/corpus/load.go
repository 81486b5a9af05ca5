package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"time"

	"github.com/lagmon/lagmon/bench/grouping/appgen"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

// Corpus is the labelled lags of a Part, and the reports that hold them.
type Corpus struct {
	Lags []Lag
	// Files are the reports of each release. They hold the unlabelled lags too.
	Files [appgen.Releases][]string
	Tally Tally
}

// Lag is a recorded lag with its label.
type Lag struct {
	Ref     issues.LagRef
	Release int
	Cause   *Cause
	// Traits are its cause's and its episode's.
	Traits  []appgen.Trait
	Samples []report.Sample
}

// Tally accounts for what has no label.
type Tally struct {
	// Fast episodes were played and were no lags.
	Fast int
	// Accidental lags had nothing planted in them. Drowned ones had, but the
	// machine added so much time elsewhere that the cause does not dominate.
	Accidental, Drowned int
	// Missed lags were planted and are in no report.
	Missed int
	// Runs counts all runs, and CutShort those that ended before the monitor's
	// last write, which holds some of their fast episodes.
	Runs, CutShort int
}

// dominance is the least share of a lag's extra time that its cause must have
// taken, by the app's own clock.
const dominance = 0.6

// Load labels the lags that Generate has left in the cache.
func (p Part) Load(cache string) (*Corpus, error) {
	c := new(Corpus)
	for _, seed := range p.Seeds {
		dir := p.appDir(cache, seed)
		planted, err := readJSON[appgen.Cause](filepath.Join(dir, truthFile))
		if err != nil {
			return nil, err
		}
		causes := make([]*Cause, len(planted))
		for i, cause := range planted {
			causes[i] = &Cause{appName(seed), cause}
		}
		for release := range appgen.Releases {
			for user := range p.Users {
				if err := c.loadRun(userDir(dir, release, user), release, causes); err != nil {
					return nil, err
				}
			}
		}
	}
	if len(c.Lags) == 0 {
		return nil, fmt.Errorf("no lag could be labelled: %+v", c.Tally)
	}
	return c, nil
}

func (c *Corpus) loadRun(dir string, release int, causes []*Cause) error {
	log, err := readJSON[played](filepath.Join(dir, logFile))
	if err != nil {
		return err
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*"+report.Ext))
	if len(files) == 0 {
		return fmt.Errorf("no report in %s", dir)
	}
	run, err := runOf(files[0])
	if err != nil {
		return err
	}
	recorded, err := weavetest.ReadSpool(dir)
	if err != nil {
		return err
	}
	c.Files[release] = append(c.Files[release], files...)
	c.label(recorded, log, run, release, causes)
	return nil
}

func runOf(path string) (report.ID, error) {
	file, err := os.Open(path)
	if err != nil {
		return report.ID{}, err
	}
	defer file.Close()
	reader, err := report.NewReader(file)
	if err != nil {
		return report.ID{}, fmt.Errorf("%s: %w", path, err)
	}
	return reader.Header.Run, nil
}

// label goes by clocks alone, never by stacks, so that it favours no rule.
func (c *Corpus) label(recorded *weavetest.Report, log []played, run report.ID, release int, causes []*Cause) {
	lagged := make([]bool, len(log))
	for _, lag := range recorded.Lags {
		if lag.Withdrawn {
			continue
		}
		// The middle, as the two clocks may disagree a little about the ends.
		i, found := episodeAt(log, recorded.Run.Started.Add(lag.Start+(lag.Handling+lag.Presentation)/2))
		switch {
		case !found || log[i].Cause == appgen.NoCause || lag.Backlog != nil:
			c.Tally.Accidental++
		case !log[i].dominated():
			c.Tally.Drowned++
		default:
			cause := causes[log[i].Cause]
			c.Lags = append(c.Lags, Lag{
				Ref: issues.LagRef{Run: run.String(), ID: lag.ID}, Release: release, Cause: cause,
				Traits: slices.Concat(cause.Traits, log[i].Traits), Samples: lag.Samples,
			})
		}
		if found {
			lagged[i] = true
		}
	}
	for i, episode := range log {
		if !lagged[i] && episode.Cause == appgen.NoCause {
			c.Tally.Fast++
		} else if !lagged[i] {
			c.Tally.Missed++
		}
	}
	if c.Tally.Runs++; recorded.Exit == nil {
		c.Tally.CutShort++
	}
}

func episodeAt(log []played, at time.Time) (index int, found bool) {
	i := sort.Search(len(log), func(i int) bool { return !log[i].End.Before(at) })
	return i, i < len(log) && !log[i].Start.After(at)
}

func (p played) dominated() bool {
	var own time.Duration
	for _, slot := range p.Slots {
		own += p.Spent[slot]
	}
	return float64(own) >= dominance*float64(p.End.Sub(p.Start)-p.Usual)
}
