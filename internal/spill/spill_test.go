package spill

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestValuesComeBackInOrder(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	ascending := func(a, b *int) int { return cmp.Compare(*a, *b) }
	for _, perRun := range []int{1, 7, 100, 1000} {
		for _, compare := range []func(a, b *int) int{ascending, nil} {
			s, dice := New(compare), rand.New(rand.NewPCG(1, 1))
			var want []int
			for range 100 {
				want = append(want, dice.IntN(50))
				if err := s.Add(new(want[len(want)-1]), Limit/perRun+1); err != nil {
					t.Fatal(err)
				}
			}
			if compare != nil {
				slices.Sort(want)
			}
			for range 2 {
				var got []int
				for value, err := range s.All() {
					if err != nil {
						t.Fatal(err)
					}
					got = append(got, *value)
				}
				if !slices.Equal(got, want) || s.Spilled() != (perRun <= 100) {
					t.Errorf("in runs of %d, on the disk: %v, got %v, want %v", perRun, s.Spilled(), got, want)
				}
			}
			s.Close()
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestAFolderThatCannotBeWrittenIsNamed(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	if err := New[int](nil).Add(new(1), Limit); err == nil || !strings.Contains(err.Error(), "missing cannot take it") {
		t.Errorf("got %v", err)
	}
}
