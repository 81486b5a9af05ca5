package slowinit

import (
	"os"
	"time"
)

func init() {
	if len(os.Args) > 1 && os.Args[1] == "startup" {
		time.Sleep(1100 * time.Millisecond)
	}
}
