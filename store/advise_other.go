//go:build !linux

package store

func (*Tx) release()                 {}
func (*Tx) readAhead() (done func()) { return func() {} }
