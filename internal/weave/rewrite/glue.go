package rewrite

import (
	_ "embed" // for the glue
	"fmt"
	"strings"

	"github.com/lagmon/lagmon/internal/latency"
)

// Hooks is the import path that package hooks has in a woven app.
const Hooks = "_lagmon/internal/latency/hooks"

//go:embed glue.go.txt
var glue string

// site declares a site, and returns the expression for its address.
func (w *weaver) site(site Site, function, widget string) string {
	w.sites = append(w.sites, fmt.Sprintf("\t{%q, %q, %q, %q, %q, %t},\n",
		site.Kind, site.Role, site.Name, w.rules.Package+"."+function, widget, site.Passive))
	return fmt.Sprintf("&lagmonSites[%d]", len(w.sites)-1)
}

func (w *weaver) added(packageName string) map[string][]byte {
	added := map[string][]byte{}
	for name, text := range w.rules.Files {
		added[name] = []byte(text)
	}
	if len(added) == 0 {
		fill := strings.NewReplacer("$package", packageName, "$hooks", Hooks, "$glue", w.rules.Glue, "$sites", strings.Join(w.sites, ""))
		added[latency.GlueFile] = []byte(fill.Replace(glue))
	}
	return added
}
