package store

import "golang.org/x/sys/unix"

// release gives the pages of the memory map back to the kernel's cache. The
// resident size would otherwise count every page ever read, and grow with the file.
func (tx *Tx) release() { tx.advise(unix.MADV_DONTNEED) }

// readAhead is for a long read. bbolt asks for one page at a time, which is
// slow while the file is not in the cache, as after a reboot.
func (tx *Tx) readAhead() (done func()) {
	tx.advise(unix.MADV_NORMAL)
	return func() {
		tx.advise(unix.MADV_RANDOM)
		tx.release()
	}
}

// advise tells the kernel about the memory map, which a transaction holds in
// place. Advice that is refused costs only speed.
func (tx *Tx) advise(advice uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.bolt.DB().Info().Data, uintptr(tx.bolt.Size()), advice)
}
