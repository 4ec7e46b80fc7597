package rss

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// ReadOPML returns the feeds in an OPML file, in order, once for each folder
// that they are in. An error names the file and line.
func ReadOPML(path string) ([]Subscription, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readLimited(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	list, err := ParseOPML(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return list, nil
}

// Readers export titles with bare quotes, ampersands and even HTML in them,
// which no XML parser takes. So a tag is taken to run until the next outline.
var (
	outlineTag       = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<outline\b|</outline\b|</body\s*>\s*</opml`)
	outlineAttribute = regexp.MustCompile(`(?i)\b(xmlUrl|text|title)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)`)
)

// ParseOPML is ReadOPML for a file's contents.
func ParseOPML(data []byte) ([]Subscription, error) {
	text, err := decode(data, "")
	if err != nil {
		return nil, err
	}
	lower := strings.ToLower(text)
	if !strings.Contains(lower, "<opml") {
		return nil, errors.New("this is not an OPML file; export one from your feed reader")
	}
	if !strings.Contains(lower, "</opml") {
		return nil, fmt.Errorf("line %d: the file is cut short before </opml>; export it again", lineOf(text, len(text)))
	}
	var (
		list   []Subscription
		listed = map[Subscription]bool{}
		folder string
		depth  int
	)
	tags := append(outlineTag.FindAllStringIndex(text, -1), []int{len(text)})
	for i, at := range tags[:len(tags)-1] {
		tag := text[at[0]:tags[i+1][0]]
		if tag[1] == '/' {
			depth = max(depth-1, 0)
		}
		if tag[1] == '/' || tag[1] == '!' {
			continue
		}
		name, address := attributes(tag)
		if depth == 0 {
			folder = ""
			if address == "" {
				folder = name
			}
		}
		if !strings.HasSuffix(strings.TrimSpace(tag), "/>") {
			depth++
		}
		if address == "" {
			continue
		}
		address, err = CheckURL(address)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w; correct or remove it", lineOf(text, at[0]), err)
		}
		if s := (Subscription{URL: address, Folder: folder}); !listed[s] {
			listed[s] = true
			s.Title = name
			list = append(list, s)
		}
	}
	if len(list) == 0 {
		return nil, errors.New("no <outline> has an xmlUrl, so the file lists no feeds")
	}
	return list, nil
}

func attributes(tag string) (name, address string) {
	for _, match := range outlineAttribute.FindAllStringSubmatch(tag, -1) {
		// The tokenizer unescapes by the rules for attributes, which spare a URL's "&copy=2".
		z := html.NewTokenizer(strings.NewReader("<a a=" + match[2] + ">"))
		z.Next()
		_, unescaped, _ := z.TagAttr()
		if value := strings.TrimSpace(string(unescaped)); strings.EqualFold(match[1], "xmlUrl") {
			address = value
		} else if name == "" {
			name = value
		}
	}
	return name, address
}

func lineOf(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// FormatOPML returns a feed list that any reader can import.
func FormatOPML(title string, list []Subscription) ([]byte, error) {
	type feed struct {
		Type string `xml:"type,attr"`
		Text string `xml:"text,attr"`
		URL  string `xml:"xmlUrl,attr"`
	}
	type folder struct {
		Text  string `xml:"text,attr"`
		Feeds []feed `xml:"outline"`
	}
	var folders []folder
	for _, s := range list {
		i := slices.IndexFunc(folders, func(f folder) bool { return f.Text == s.Folder })
		if i < 0 {
			i = len(folders)
			folders = append(folders, folder{Text: s.Folder})
		}
		folders[i].Feeds = append(folders[i].Feeds, feed{"rss", s.Title, s.URL})
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"opml"`
		Version string   `xml:"version,attr"`
		Title   string   `xml:"head>title"`
		Folders []folder `xml:"body>outline"`
	}{Version: "2.0", Title: title, Folders: folders}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}
