package terminal

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"
)

func TestLineDisarmsText(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[2JOil\x07":     "[2JOil",
		"two\r\nlines\there": "two  lines here",
		"\u009b31m\u202eliO": "31mliO",
		"bad \x9b byte":      "bad \ufffd byte",
		"Нефть 石油 👩\u200d🚀":  "Нефть 石油 👩\u200d🚀",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTableAlignsWideCharacters(t *testing.T) {
	t.Setenv("COLUMNS", "24")
	table := NewTable(Column{Title: "N", Right: true}, Column{Title: "HEADLINE", Shrink: true}, Column{Title: "LANG"})
	table.Row("120", "Oil rises as OPEC cuts output", "en")
	table.Row("7", "石油输出国组织减产", "zh")
	table.Row("1", "Short")
	var got strings.Builder
	if err := table.Write(&got); err != nil {
		t.Fatal(err)
	}
	want := `  N  HEADLINE       LANG
120  Oil rises as…  en
  7  石油输出国组…  zh
  1  Short
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestTableAlwaysFits(t *testing.T) {
	t.Setenv("COLUMNS", "30")
	rapid.Check(t, func(t *rapid.T) {
		table := NewTable(Column{Title: "A", Shrink: true}, Column{Title: "B", Shrink: true})
		cell := rapid.StringOf(rapid.RuneFrom([]rune("aя石\u0301 \n\x1b🚀")))
		table.Row(cell.Draw(t, "a"), cell.Draw(t, "b"))
		var out strings.Builder
		if err := table.Write(&out); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			if uniseg.StringWidth(line) > 30 {
				t.Fatalf("%q is too wide", line)
			}
		}
	})
}

func TestProgressIsSilentOffATerminal(t *testing.T) {
	var out strings.Builder
	p := NewProgress(&out, "reading", 2)
	p.start = p.start.Add(-showAfter)
	p.Add(1)
	p.Done()
	if out.Len() > 0 {
		t.Errorf("wrote %q", &out)
	}
}
