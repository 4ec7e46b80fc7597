// Package configs builds the starter lists of feeds into the binary.
package configs

import "embed"

// Starters holds each list as NAME.opml.
//
//go:embed *.opml
var Starters embed.FS
