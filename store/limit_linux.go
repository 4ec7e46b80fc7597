package store

import "golang.org/x/sys/unix"

// addressSpaceIsFree reports whether a large memory map takes nothing from the
// heap. It does under ulimit -v.
func addressSpaceIsFree() bool {
	var limit unix.Rlimit
	return unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur == unix.RLIM_INFINITY
}
