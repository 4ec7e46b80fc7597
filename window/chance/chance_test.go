package chance

import (
	"math"
	"testing"
)

func TestLogAtLeast(t *testing.T) {
	for _, c := range []struct {
		name string
		p    float64
		k, n int
		want float64
	}{
		{"two or three heads of three", 0.5, 2, 3, math.Log(4.0 / 8)},
		{"two sixes of three", 1.0 / 6, 2, 3, math.Log(16.0 / 216)},
		{"far below the smallest float", 0.001, 2000, 2000, 2000 * math.Log(0.001)},
		{"all but one", 0.01, 1999, 2000, 1999*math.Log(0.01) + math.Log(2000*0.99+0.01)},
		{"at the mean", 0.5, 5, 10, 0},
		{"a certainty", 1, 10, 10, 0},
	} {
		if got := NewRate(c.p).LogAtLeast(c.k, c.n); math.Abs(got-c.want) > 1e-8 {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
