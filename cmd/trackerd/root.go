package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "trackerd",
		Short: "Follow the topics in a stream of news",
		Long: `trackerd reads news from feeds, Kafka and files, groups it into stories,
and reports when a story emerges, surges, changes or fades.`,
		Example: `  trackerd run --demo                 # an invented newswire, with no network
  trackerd run --opml feeds.opml      # your own feeds
  trackerd cluster articles.csv       # the stories in a file
  trackerd replay articles.jsonl.gz   # the events that it would have raised`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	addLogFlags(root.PersistentFlags())
	root.AddCommand(
		newTopicsCommand(),
		newBriefingCommand(),
		newFeedsCommand(),
		newHooksCommand(),
		newReadCommand(),
		newReplayCommand(),
		newExportCommand(),
		newBackupCommand(),
		newCheckCommand(),
		newCompactCommand(),
		newClusterCommand(),
		newEvalCommand(),
		newRunCommand(),
		newVersionCommand(),
	)
	return root
}
