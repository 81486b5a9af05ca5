package cct

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lagmon/lagmon/internal/report"
)

// Components says whose code a frame is. The zero value goes by package.
type Components struct {
	// Rules come first, and the first that matches wins.
	Rules []Rule
	// Modules are the paths of the app's Go modules. Other code goes by package.
	Modules []string
}

// Rule gives a name to the functions that match a pattern.
type Rule struct {
	Name    string
	pattern *regexp.Regexp
}

const (
	maxRules      = 1000
	maxRuleLength = 4096
	maxRuleLines  = 100_000
)

// ParseRule reads "NAME = PATTERN...". A pattern matches a whole import path
// or a function's whole name, and * in it stands for any text.
func ParseRule(text string) (Rule, error) {
	name, list, found := strings.Cut(text, "=")
	name, patterns := strings.TrimSpace(name), strings.Fields(list)
	switch {
	case len(text) > maxRuleLength:
		return Rule{}, errLongRule
	case !found || name == "" || len(patterns) == 0:
		return Rule{}, fmt.Errorf("%q is not of the form NAME = PATTERN", text)
	}
	for i, p := range patterns {
		patterns[i] = strings.ReplaceAll(regexp.QuoteMeta(p), `\*`, ".*")
	}
	pattern, err := regexp.Compile("^(?:" + strings.Join(patterns, "|") + ")$")
	return Rule{Name: name, pattern: pattern}, err
}

var errLongRule = fmt.Errorf("a rule is over the limit of %d bytes", maxRuleLength)

// ParseRules reads a rule from each line. A # starts a comment.
func ParseRules(in io.Reader) ([]Rule, error) {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	var rules []Rule
	for number := 1; lines.Scan(); number++ {
		if number > maxRuleLines {
			return nil, fmt.Errorf("over the limit of %d lines", maxRuleLines)
		}
		text, _, _ := strings.Cut(lines.Text(), "#")
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		rule, err := ParseRule(text)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if rules = append(rules, rule); len(rules) > maxRules {
			return nil, fmt.Errorf("over the limit of %d rules", maxRules)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, errLongRule
	}
	return rules, lines.Err()
}

// of returns a frame's component. For the runtime, unless a rule names it,
// inherit is true: allocating and blocking are costs of whoever asked for them.
func (c Components) of(f *report.Frame) (name string, inherit bool) {
	pkg := PackageOf(f.Function)
	for _, rule := range c.Rules {
		if rule.pattern.MatchString(f.Function) || rule.pattern.MatchString(pkg) {
			return rule.Name, false
		}
	}
	if f.Origin != report.Std {
		// The file tells package main's module; the name serves without a file.
		for _, module := range c.Modules {
			if len(module) > len(name) && (strings.HasPrefix(f.File, module+"/") || strings.HasPrefix(pkg+"/", module+"/")) {
				name = module
			}
		}
	}
	switch {
	case name != "":
		return name, false
	case pkg == "":
		return "(unknown)", true
	}
	return pkg, IsRuntime(f)
}
