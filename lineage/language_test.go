package lineage

import (
	"fmt"
	"testing"

	"github.com/trackerd/trackerd/window"
)

// in puts an article in a language that has ten publishers.
func in(language string) func(*window.Item) {
	return func(it *window.Item) {
		it.Lang, it.Language, it.Source = language, language, fmt.Sprint(language, it.Number%10)
	}
}

func TestEachLanguageHasItsOwnQuorum(t *testing.T) {
	d := newDesk(t, ofLanguages, func(d *desk) { d.publishers, d.oneOffs = 1000, 50 })
	d.report(&story{}, 10, in("pl"))
	d.report(d.story("tama powódź dolina"), 3, in("pl"))
	d.report(d.story("oil price barrel"), 3)
	d.expect(hour, "emerged tama")
}

func TestASurgeIsHeldAgainstItsOwnLanguage(t *testing.T) {
	d := newDesk(t)
	war := d.story("war front truce")
	d.report(war, 4)
	d.expect(hour, "emerged war")
	for range 40 {
		d.report(war, 1)
		d.expect(hour, "")
	}
	d.report(&story{}, 600, in("pl")) // their morning comes at another hour
	d.report(war, 14)
	d.expect(hour, "surged war")
}
