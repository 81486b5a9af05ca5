package follow

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagmon/lagmon/internal/issues/symbol"
)

// place is a closure's name in parts, such as "main.run.func", 3 and ".1".
type place struct {
	family string
	number int
	inner  string
}

var digits = regexp.MustCompile(`[0-9]+`)

func parse(name string) place {
	suffix := symbol.Number(name)
	at := digits.FindStringIndex(suffix)
	if at == nil {
		return place{family: name}
	}
	number, _ := strconv.Atoi(suffix[at[0]:at[1]])
	return place{strings.TrimSuffix(name, suffix[at[0]:]), number, suffix[at[1]:]}
}

func (p place) name() string { return p.family + strconv.Itoa(p.number) + p.inner }

// families lists the closures of each function in source order.
func families(b Build) map[string][]place {
	found := map[string][]place{}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		// No compiler writes a number that does not come back as it was.
		if p := parse(name); p.name() == name {
			found[p.family] = append(found[p.family], p)
		}
	}
	for _, places := range found {
		slices.SortStableFunc(places, func(a, b place) int { return a.number - b.number })
	}
	return found
}
