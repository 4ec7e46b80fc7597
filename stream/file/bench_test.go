package file

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// generate returns wire stories of about 900 bytes, as JSON Lines or as CSV.
func generate(count int, asCSV bool) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the harbour bridge said it would reopen after crews replaced 40 rivets, while ferry shares <F> rose")
	var out strings.Builder
	layout := `{"id":"%d","published":%q,"title":%q,"body":%q,"url":"https://example.org/%[1]d","lang":"en"}` + "\n"
	if asCSV {
		layout = `%d,%s,"%s","%s",https://example.org/%[1]d,en` + "\n"
		out.WriteString("id,published,title,body,url,lang\n")
	}
	text := func(length int) string {
		var s strings.Builder
		for i := range length {
			s.WriteString(words[random.IntN(len(words))])
			s.WriteByte("         \n"[i%10])
		}
		return s.String() + "end"
	}
	for i := range count {
		fmt.Fprintf(&out, layout, i, time.Unix(1.7e9+int64(i), 0).UTC().Format(time.RFC3339), text(8), text(125))
	}
	return out.String()
}

func BenchmarkRead(b *testing.B) {
	const count = 19_000
	lines := generate(count, false)
	for _, c := range []struct{ name, content string }{
		{"lines", lines},
		{"gzip", zipped(lines)},
		{"array", "[" + strings.TrimSuffix(swap(lines, "}\n", "},"), ",") + "]"},
		{"csv", generate(count, true)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(lines)))
			b.ReportAllocs()
			for b.Loop() {
				if got, err := read(c.content, Options{}); err != nil || len(got.Articles) != count {
					b.Fatal(len(got.Articles), err)
				}
			}
		})
	}
}
