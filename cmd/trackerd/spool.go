package main

import (
	"io"
	"os"

	"github.com/trackerd/trackerd/store"
)

// spool lets write finish at the disk's pace, however slow out is, by way of a
// temporary file. Where there is no room for one, write is called again with out.
func spool(out io.Writer, write func(io.Writer) error) error {
	file, err := os.CreateTemp("", "trackerd-")
	if err != nil {
		return write(out)
	}
	defer os.Remove(file.Name()) // for Windows, which cannot remove an open file
	defer file.Close()
	_ = os.Remove(file.Name()) // so that a kill leaves nothing

	err = write(file)
	if store.IsFull(err) {
		_ = file.Close() // which gives the room back
		return write(out)
	}
	if err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = io.Copy(out, file)
	return err
}
