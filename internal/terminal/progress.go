package terminal

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// showAfter is how long work may take before it is worth a progress bar.
const showAfter = 300 * time.Millisecond

// Progress is a bar that shows only on a terminal, and only for long work.
// It is not safe for concurrent use.
type Progress struct {
	bar   *progressbar.ProgressBar // nil off a terminal
	start time.Time
	done  int64
}

// NewProgress starts a bar on w for total steps, or a spinner if total is 0.
func NewProgress(w io.Writer, label string, total int64) *Progress {
	if screenWidth(w) == 0 {
		return &Progress{}
	}
	if total == 0 {
		total = -1
	}
	return &Progress{start: time.Now(), bar: progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(Line(label)),
		progressbar.OptionSetWidth(30),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionThrottle(100*time.Millisecond),
	)}
}

// Add records that n more steps are done.
func (p *Progress) Add(n int64) {
	p.done += n
	if p.visible() {
		_ = p.bar.Set64(p.done) // a bar that cannot be drawn must not stop the work
	}
}

// Done erases the bar.
func (p *Progress) Done() {
	if p.visible() {
		_ = p.bar.Clear()
	}
}

func (p *Progress) visible() bool { return p.bar != nil && time.Since(p.start) > showAfter }
