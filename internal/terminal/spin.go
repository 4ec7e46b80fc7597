package terminal

import (
	"io"
	"time"
)

// Spin shows a spinner on w while work runs, for work that has no steps to count.
func Spin[T any](w io.Writer, label string, work func() T) T {
	progress := NewProgress(w, label, 0)
	ticker := time.NewTicker(100 * time.Millisecond)
	defer progress.Done()
	defer ticker.Stop()
	done := make(chan T)
	go func() { done <- work() }()
	for {
		select {
		case result := <-done:
			return result
		case <-ticker.C:
			progress.Add(1)
		}
	}
}
