package weave

import (
	"fmt"
	"slices"
	"strings"
)

// Flag is one flag of go build. A boolean one has the value "true" or "false".
type Flag struct{ Name, Value string }

func (f Flag) String() string { return "-" + f.Name + "=" + f.Value }

// The flags of go build, by whether they take a value.
var (
	BoolFlags = []string{"a", "asan", "buildvcs", "cover", "linkshared", "modcacherw", "msan", "race", "trimpath", "v", "work", "x"}
	TextFlags = []string{
		"asmflags", "buildmode", "covermode", "coverpkg", "gcflags", "installsuffix", "ldflags",
		"mod", "modfile", "overlay", "p", "pgo", "tags", "toolexec",
	}
)

type flags []Flag

// parseGOFLAGS reads the flags that the environment adds to every go command.
func parseGOFLAGS(text string) (flags, error) {
	words, err := splitQuoted(text)
	var parsed flags
	for _, word := range words {
		name, value, ok := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !ok {
			value = "true"
		}
		parsed = append(parsed, Flag{name, value})
	}
	return parsed, err
}

// last returns the value in force, as later flags override earlier ones.
func (fs flags) last(name string) string {
	for _, f := range slices.Backward(fs) {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

func (fs flags) on(name string) bool { return slices.Contains([]string{"true", "1"}, fs.last(name)) }

func (fs flags) only(names ...string) flags {
	return slices.DeleteFunc(slices.Clone(fs), func(f Flag) bool { return !slices.Contains(names, f.Name) })
}

func (fs flags) args() []string {
	args := make([]string, len(fs))
	for i, f := range fs {
		args[i] = f.String()
	}
	return args
}

func (fs flags) tags() []string {
	return strings.FieldsFunc(fs.last("tags"), func(r rune) bool { return r == ',' || r == ' ' })
}

// splitQuoted splits as the go command does: on spaces, with either kind of
// quote around a whole word and no escapes.
func splitQuoted(text string) ([]string, error) {
	var words []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		var word string
		if quote := text[:1]; quote == `"` || quote == "'" {
			var closed bool
			if word, text, closed = strings.Cut(text[1:], quote); !closed {
				return nil, fmt.Errorf("unterminated %s before %s", quote, word)
			}
		} else {
			word = strings.Fields(text)[0]
			text = text[len(word):]
		}
		words = append(words, word)
	}
	return words, nil
}

// joinQuoted is the inverse of splitQuoted.
func joinQuoted(words ...string) (string, error) {
	var quoted []string
	for _, word := range words {
		switch {
		case !strings.Contains(word, "'"):
			quoted = append(quoted, "'"+word+"'")
		case !strings.Contains(word, `"`):
			quoted = append(quoted, `"`+word+`"`)
		default:
			return "", fmt.Errorf("the go command cannot run a tool whose path holds both kinds of quote: %s", word)
		}
	}
	return strings.Join(quoted, " "), nil
}
