// Command trackerd follows the topics in a stream of news.
package main

import (
	"fmt"
	"os"

	"github.com/trackerd/trackerd/internal/terminal"
)

func main() {
	if err := newRootCommand().Execute(); err != nil {
		// An error may quote a feed or a file.
		fmt.Fprintln(os.Stderr, "trackerd:", terminal.Lines(err.Error()))
		os.Exit(1)
	}
}
