package stream

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// ErrNoText is the fault of an article with neither a title nor a body.
var ErrNoText = errors.New("no title or body")

// Clean brings an article in plain text to the form that is stored: tidy text,
// a clean link, a language code, a publisher and an id. It fails if there is no
// text, or too much. Cleaning a clean article changes nothing.
func (a *Article) Clean() error {
	a.Title = TidyLine(a.Title)
	a.Body = Tidy(a.Body)
	if len(a.Title) > maxTitle { // not a headline, but still text
		a.Body = Tidy(a.Title + "\n" + a.Body)
		a.Title = ""
	}
	a.URL = CleanURL(a.URL)
	a.Lang = LangCode(a.Lang)
	a.Source = Tidy(a.Source)
	if a.Source == "" && a.URL != "" {
		a.Source = Publisher(a.URL)
	}
	switch {
	case a.Title == "" && a.Body == "":
		return ErrNoText
	case len(a.Body) > MaxBody:
		return fmt.Errorf("the text is over the limit of %d MiB", MaxBody>>20)
	case len(a.URL) > maxURL:
		return fmt.Errorf("the link is over the limit of %d KiB", maxURL>>10)
	case max(len(a.ID), len(a.Source), len(a.Desk)) > maxName:
		return fmt.Errorf("the id, source or desk is over the limit of %d KiB", maxName>>10)
	}
	a.ID = strings.TrimSpace(a.ID)
	if a.ID == "" {
		a.ID = a.derivedID()
	}
	return nil
}

// derivedID never rests on the link alone, which the rows of an export may
// share: counting an edit twice does less harm than losing an article.
func (a *Article) derivedID() string {
	if key := LinkKey(a.URL); a.Title != "" && IsPage(key) {
		return DeriveID(key, a.Title)
	}
	return DeriveID(a.Source, a.Published.Format(time.RFC3339Nano), a.Title, a.Body)
}

// DeriveID returns a short, stable id for whatever the parts identify.
func DeriveID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

// languageNames has the commonest names, and those that language.ParseBase
// refuses or reads otherwise.
var languageNames = map[string]string{
	"": "", "und": "", "mul": "", "mis": "", "zxx": "", "nan": "", // "nan" is an empty cell from pandas
	"en": "en", "english": "en", "russian": "ru", "русский": "ru", "ger": "de", "german": "de", "deutsch": "de",
	"spanish": "es", "español": "es", "fre": "fr", "french": "fr", "français": "fr", "italian": "it", "italiano": "it",
	"portuguese": "pt", "português": "pt", "dut": "nl", "dutch": "nl", "nederlands": "nl",
	"nb": "no", "nn": "no", "nob": "no", "nno": "no", "norwegian": "no",
	"chi": "zh", "chinese": "zh", "jp": "ja", "japanese": "ja", "ua": "uk", "ukrainian": "uk",
}

// LangCode returns the ISO 639 code of a declared language, such as "en" for
// "en-US", "eng" or "English", or "" if it names none.
func LangCode(declared string) string {
	name := strings.ToLower(strings.TrimSpace(declared))
	if i := strings.IndexAny(name, "-_,; "); i >= 0 {
		name = name[:i]
	}
	if code, ok := languageNames[name]; ok {
		return code
	}
	base, err := language.ParseBase(name)
	if err != nil {
		return ""
	}
	return base.String()
}
