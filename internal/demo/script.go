package demo

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"time"
)

//go:embed text
var text embed.FS

// english is the language of most of the newswire.
const english = "en"

// A script is all that the newswire has to say.
type script struct {
	acts       []act
	briefs     []string
	publishers map[string][]string // by language
	names      [][]string          // each group's names can stand in for one another
}

// An act is one stretch of a story. text/stories.txt describes its form.
type act struct {
	start, span time.Duration
	articles    int
	burst       bool
	lang        string
	headlines   []string
	sentences   []string
}

func loadScript() (*script, error) {
	s := &script{briefs: lines("briefs"), publishers: map[string][]string{}}
	for _, line := range lines("publishers") {
		lang, names, _ := strings.Cut(line, " ")
		s.publishers[lang] = append(s.publishers[lang], strings.Fields(names)...)
	}
	for _, group := range lines("names") {
		s.names = append(s.names, strings.Fields(group))
	}
	for _, line := range lines("stories") {
		switch mark, rest, _ := strings.Cut(line, " "); mark {
		case "@":
			a, err := parseAct(strings.Fields(rest))
			if err != nil {
				return nil, fmt.Errorf("demo script: %q: %w", line, err)
			}
			s.acts = append(s.acts, a)
		case "H":
			a := &s.acts[len(s.acts)-1]
			a.headlines = append(a.headlines, rest)
		default:
			a := &s.acts[len(s.acts)-1]
			a.sentences = append(a.sentences, rest)
		}
	}
	return s, nil
}

func parseAct(fields []string) (a act, err error) {
	a.start, err = time.ParseDuration(fields[0])
	if err != nil {
		return act{}, err
	}
	a.span, err = time.ParseDuration(fields[1])
	if err != nil {
		return act{}, err
	}
	a.burst = fields[3] == "burst"
	a.lang = english
	if len(fields) > 4 {
		a.lang = fields[4]
	}
	a.articles, err = strconv.Atoi(fields[2])
	return a, err
}

// lines returns a text file without its blank lines and comments.
func lines(name string) (kept []string) {
	data, _ := text.ReadFile("text/" + name + ".txt") // embedded
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			kept = append(kept, line)
		}
	}
	return kept
}
