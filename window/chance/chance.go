// Package chance gives the binomial tail in logs, where it cannot underflow.
package chance

import "math"

// Significance is the chance, over all that is tested, of one false finding.
const Significance = 0.03

// A Rate is the probability that one trial succeeds, with its logs.
type Rate struct {
	P      float64
	Log    float64
	logNot float64
}

// NewRate returns the rate p, which lies in (0, 1].
func NewRate(p float64) Rate { return Rate{p, math.Log(p), math.Log1p(-p)} }

// LogExactly returns ln P(X = k) for X successes in n trials. It is a cheap
// lower bound on LogAtLeast.
func (r Rate) LogExactly(k, n int) float64 {
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k) + float64(k)*r.Log + float64(n-k)*r.logNot
}

// LogAtLeast returns ln P(X ≥ k) for X successes in n trials. It returns 0 for
// a k at or under the mean, which is never significant.
func (r Rate) LogAtLeast(k, n int) float64 {
	if float64(k) <= float64(n)*r.P {
		return 0
	}
	// Past the mean each summand is smaller than the one before.
	odds, summand, sum := r.P/(1-r.P), 1.0, 1.0
	for i := k; i < n && summand > 1e-12; i++ {
		summand *= odds * float64(n-i) / float64(i+1)
		sum += summand
	}
	return r.LogExactly(k, n) + math.Log(sum)
}

var smallLogFactorials = func() (logs [4096]float64) {
	for n := 2; n < len(logs); n++ {
		logs[n] = logs[n-1] + math.Log(float64(n))
	}
	return logs
}()

func logFactorial(n int) float64 {
	if n < len(smallLogFactorials) {
		return smallLogFactorials[n]
	}
	value, _ := math.Lgamma(float64(n + 1))
	return value
}
