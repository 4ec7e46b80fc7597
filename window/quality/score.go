package quality

import (
	"math"
	"strconv"
)

// A Score is a measure's value. It is not finite where the measure divides by
// zero, as precision does when no two articles are together.
type Score float64

var undefined = Score(math.NaN())

func (s Score) defined() bool { return !math.IsNaN(float64(s)) && !math.IsInf(float64(s), 0) }

// String gives three decimals, or three digits of a tiny score, or a dash.
func (s Score) String() string {
	switch {
	case !s.defined():
		return "-"
	case s > 0 && s < 0.01:
		return strconv.FormatFloat(float64(s), 'g', 3, 64)
	}
	return strconv.FormatFloat(float64(s), 'f', 3, 64)
}

// MarshalJSON gives null for an undefined score.
func (s Score) MarshalJSON() ([]byte, error) {
	if !s.defined() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(s), 'g', 6, 64), nil
}
