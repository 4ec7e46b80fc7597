package lang

import (
	"strings"
	"testing"
)

func TestANameSoundsTheSameInEveryLanguage(t *testing.T) {
	heard := map[string]string{}
	for _, spellings := range []string{
		"zelensky zełenski selenskyj зеленский зеленський", "netanyahu netanjahu nétanyahou", "putin путин путін πούτιν",
		"chernobyl czernobyl tchernobyl tschernobyl чернобыль", "pashinyan paschinjan pachinian", "texas teksas", "jamala джамала",
		"philip filip филипп", "erdoğan erdogan эрдоган", "o'brien obrien", "a300", "a30", "東京",
	} {
		want := Sound(strings.Fields(spellings)[0])
		for spelling := range strings.FieldsSeq(spellings) {
			if got := Sound(spelling); got != want {
				t.Errorf("%s sounds like %q, and not like %q", spelling, got, want)
			}
		}
		if other, ok := heard[want]; ok || want == "" {
			t.Errorf("%s and %s both sound like %q", spellings, other, want)
		}
		heard[want] = spellings
	}
}
