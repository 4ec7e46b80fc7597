//go:build !linux

package store

import "runtime"

// addressSpaceIsFree is false on Windows, which grows a file to match its map.
func addressSpaceIsFree() bool { return runtime.GOOS != "windows" }
