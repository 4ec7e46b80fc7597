package store

import "golang.org/x/sys/unix"

// release gives the pages of the memory map back to the kernel's cache. The
// resident size would otherwise count every page ever read, and grow with the file.
func (s *Store) release() {
	_ = s.View(func(tx *Tx) error { // which holds the map in place
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, s.db.Info().Data, uintptr(tx.bolt.Size()), unix.MADV_DONTNEED) // only advice
		return nil
	})
}
