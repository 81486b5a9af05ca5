package appgen

import "strings"

// work is Go source for one turn of a timed loop. A turn that computes takes
// well under a millisecond. One that blocks does so for $wait.
type work string

var computing = []work{
	"sort.Strings(slices.Clone(rig.Words))",
	"words := slices.Clone(rig.Words)\nsort.Slice(words, func(i, j int) bool { return words[i] > words[j] })",
	"rig.Count += len(rig.Pattern.FindAllStringIndex(rig.Text, -1))",
	"rig.Count += regexp.MustCompile(`(\\w+)@(\\w+)\\.(com|org|net){1,3}`).NumSubexp()",
	"rig.Bytes, _ = json.Marshal(rig.Rows)",
	"var rows []rig.Row\n_ = json.Unmarshal(rig.JSON, &rows)",
	"rig.Count += len(strings.Fields(strings.ToUpper(rig.Text)))",
	"for _, word := range rig.Words[:40] {\nrig.Count += strings.Count(rig.Text, word)\n}",
	"for range 16 {\nrig.Count += int(sha256.Sum256(rig.JSON)[0])\n}",
	"rig.Index = map[string]int{}\nfor i, word := range rig.Words {\nrig.Index[word] = i\n}",
	"for range 100 {\nrig.Bytes = make([]byte, 700)\n}",
	"for _, row := range rig.Rows {\nrig.Count += len(fmt.Sprintf(\"%v\", row))\n}",
	"for i := range 40000 {\nrig.Count += i * i % 7\n}",
	"for _, a := range rig.Words[:60] {\nfor _, b := range rig.Words {\nif a[0] == b[1] {\nrig.Count++\n}\n}\n}",
	"rig.Bytes, _ = os.ReadFile(rig.File)",
	"if file, err := os.OpenFile(rig.File, os.O_WRONLY, 0); err == nil {\n_, _ = file.Write(rig.JSON)\n_ = file.Close()\n}",
}

// roundTrips are the waits that a utility may do briefly for any caller. A
// contended lock is not among them: all who wait for it have one cause.
var roundTrips = []work{
	"time.Sleep($wait)",
	"<-time.After($wait)",
	"select {\ncase <-time.After($wait):\ncase <-time.After(time.Minute):\n}",
	"_, _ = rig.Reply($wait).Read(make([]byte, 1))",
}

var blocking = append([]work{
	"rig.HeldMutex($wait).Lock()",
	"rig.HeldRWMutex($wait).RLock()",
	"rig.Workers($wait).Wait()",
}, roundTrips...)

func (w work) waiting(length string) code {
	return code(strings.ReplaceAll(string(w), "$wait", length))
}

// atLength blocks once, and briefly blocks many times.
func (w work) atLength() code { return w.waiting("rig.Left()") }
func (w work) briefly() code  { return w.waiting("rig.Brief()") }
