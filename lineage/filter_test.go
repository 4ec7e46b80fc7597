package lineage

import "testing"

func TestParseType(t *testing.T) {
	for text, want := range map[string]Type{
		"merged": Merged, "Emerged": Emerged, "topic.faded": Faded,
		"trackerd.window.closed": WindowClosed, "erged": "", "": "",
	} {
		if got, err := ParseType(text); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseType(%q) = %q, %v", text, got, err)
		}
	}
}
