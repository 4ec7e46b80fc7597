package stream

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var texts = []struct{ name, in, want string }{
	{"ticker", "FORD <F> TO REDEEM", "FORD <F> TO REDEEM"},
	{"tickers that are tags", "Barnes <B>, Phillips <P> and Burlington <BR> rose", "Barnes <B>, Phillips <P> and Burlington <BR> rose"},
	{"names that start as tags", "<Time Inc> sold <Video Display Corp>", "<Time Inc> sold <Video Display Corp>"},
	{"comparisons", "a < b, x<y and <5% > 3", "a < b, x<y and <5% > 3"},
	{"ticker in markup", "<p>Ford <F> and <Acme Ltd> say a < b</p>", "Ford <F> and <Acme Ltd> say a < b"},
	{"a tag as the subject", "<p>The &lt;dialog&gt; element</p>", "The <dialog> element"},
	{"blocks", "<p>One\n two</p><ul><li>three<li>four</ul>five<BR>six", "One two\nthree\nfour\nfive\nsix"},
	{"inline", `<b>Har</b>bour <a href="/?a>b">bridge</a>`, "Harbour bridge"},
	{"cells", "<table><tr><td>a</td><td>b</td></tr></table>", "a b"},
	{"bare breaks", "one<br>two<BR>three", "one\ntwo\nthree"},
	{"scripts", "<style>p{}</style>a<script>if(a<b)x()</script><!-- no -->b", "ab"},
	{"noscript", "<noscript><img src=x></noscript>text", "text"},
	{"office and custom tags", "<p>a<o:p></o:p> <x-chart>b</x-chart></p>", "a b"},
	{"cdata", "<![CDATA[<p>a & b</p>]]>", "a & b"},
	{"cut inside a tag", `It rose. <a href="https://exa`, "It rose."},
	{"quoted markup", `<p>A &lt;script src="x"&gt; tag, and &amp;amp;.</p><p>More.</p>`, "A <script src=\"x\"> tag, and &amp;.\nMore."},
	{"references", "guild&#8217;s &quot;rule&quot; &#x41;&#146;", "guild’s \"rule\" A’"},
	{"not references", "R&D, ?id=7&section=trade; &copy=1 &nosuch; &notes;", "R&D, ?id=7&section=trade; &copy=1 &nosuch; &notes;"},
	{"lines", " one\r\n\r\n  two\tthree\n\x03", "one\n\n  two\tthree"},
	{"invisible", "hy\u00adphen\u200b\ufeff\x00 a\u00a0b\x7f", "hyphen a b"},
	{"colours", "\x1b[32mgreen\x1b[0m", "green"},
	{"accents", "cafe\u0301 и\u0306", "café й"},
	{"bad bytes", "сре\xd0...", "сре\ufffd..."},
	{"joiners", "👨\u200d🔧 می\u200cشود", "👨\u200d🔧 می\u200cشود"},
}

func TestUntypedText(t *testing.T) {
	for _, c := range texts {
		if got := Tidy(FromUntyped(c.in)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTidyLine(t *testing.T) {
	if got := TidyLine("One\ntwo \t three"); got != "One two three" {
		t.Errorf("got %q", got)
	}
}

func FuzzTidy(f *testing.F) {
	for _, c := range texts {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, clean := range []func(string) string{Tidy, TidyLine} {
			once := clean(FromUntyped(s))
			if twice := clean(once); twice != once || !utf8.ValidString(once) || strings.ContainsAny(once, "\x00\x1b\r") {
				t.Fatalf("%q gave %q, then %q", s, once, twice)
			}
		}
	})
}
