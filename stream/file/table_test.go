package file

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTableReadsWhatEncodingCSVWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		rows := make([][]string, 3)
		for i := range rows {
			for range 3 {
				cell := make([]byte, 1+random.IntN(6))
				for j := range cell {
					cell[j] = "a\",;\t\n \\"[random.IntN(8)]
				}
				rows[i] = append(rows[i], strings.TrimSpace(string(cell)))
			}
			rows[i] = append(rows[i], "end")
		}
		reader := table{separator: ",;\t"[random.IntN(3)]}
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = rune(reader.separator)
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		data := []byte(text.String())
		for _, want := range rows {
			n, _ := reader.split(data, true)
			if early, _ := reader.split(data[:random.IntN(n)], false); early != 0 {
				t.Fatalf("%q: cut %d bytes from part of a row", data, early)
			}
			if got, _ := reader.cells(data[:n]); !slices.Equal(got, want) {
				t.Fatalf("%q: got %q, want %q", data, got, want)
			}
			data = data[n:]
		}
	}
}
