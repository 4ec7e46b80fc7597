//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

// inheritOwner gives a file the owner and mode of the one at path, so that a
// daemon can still open what root has compacted.
func inheritOwner(file *os.File, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		err = file.Chown(int(stat.Uid), int(stat.Gid))
	}
	return errors.Join(err, file.Chmod(info.Mode().Perm()))
}

// syncFolder makes a new name in a folder survive a power cut.
func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
