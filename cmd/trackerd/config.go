package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/daemon"
	"github.com/trackerd/trackerd/internal/notify"
	"github.com/trackerd/trackerd/internal/terminal"
)

// configFlags name the config file, and hold what overrides it.
type configFlags struct {
	path string
	config.Overrides
}

// addConfigFlags adds --config and --db. A command may bind more flags to the
// result's Overrides.
func addConfigFlags(flags *pflag.FlagSet) *configFlags {
	c := &configFlags{}
	flags.StringVarP(&c.path, "config", "c", "", "the config `file`")
	flags.StringVar(&c.DB, "db", "", "the database `file` (default "+config.DefaultDB+")")
	return c
}

func (c *configFlags) addUserAgentFlag(flags *pflag.FlagSet) {
	flags.StringVar(&c.UserAgent, "user-agent", "", "the `name` to give feeds' servers (default trackerd/VERSION)")
}

// onDatabase makes cmd run on the database that --db or --config names.
func onDatabase(cmd *cobra.Command, run func(cmd *cobra.Command, path string, args []string) error) *cobra.Command {
	flags := addConfigFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := flags.load(cmd.Flags())
		if err != nil {
			return err
		}
		return run(cmd, cfg.DB, args)
	}
	return cmd
}

// noFile refuses arguments, which are most likely the database's name.
func noFile(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments; name the database with --db %s", cmd.Name(), args[0])
	}
	return nil
}

// load reads the config. Flags override variables, which override the file.
func (c *configFlags) load(flags *pflag.FlagSet) (*config.Config, error) {
	if err := setFromEnv(flags, "config", "db", "hook"); err != nil {
		return nil, err
	}
	return c.read()
}

func (c *configFlags) read() (*config.Config, error) {
	// Secrets have no flags, since every user of a machine can read those.
	c.Token = strings.TrimSpace(os.Getenv("TRACKERD_TOKEN"))
	c.HookSecret = strings.TrimSpace(os.Getenv("TRACKERD_HOOK_SECRET"))
	return config.Load(c.path, c.Overrides)
}

// onlyNamesDatabase reports whether the flags name a database that exists, and
// nothing to read or to send to.
func (c *configFlags) onlyNamesDatabase() bool {
	_, err := os.Stat(c.DB)
	return err == nil && c.path == "" && c.KafkaOut == notify.KafkaTopics{} && len(c.Feeds)+len(c.OPML)+len(c.KafkaIn)+len(c.Hooks) == 0
}

// showConfig checks a daemon's config, and lists what it would run.
func showConfig(w io.Writer, c *configFlags) error {
	cfg, err := c.read()
	if err != nil {
		return err
	}
	table := terminal.NewTable(
		terminal.Column{Title: "DESK"}, terminal.Column{Title: "WINDOW"}, terminal.Column{Title: "HOP"},
		terminal.Column{Title: "FEEDS", Right: true}, terminal.Column{Title: "KAFKA", Shrink: true}, terminal.Column{Title: "HOOKS", Shrink: true},
	)
	for _, d := range cfg.Desks {
		var hooks []string
		for _, h := range cfg.Hooks {
			if _, err := config.Choose(d.Name, h.Filter.Desks...); err == nil || len(h.Filter.Desks) == 0 {
				hooks = append(hooks, h.Name)
			}
		}
		table.Row(d.Name, duration(&d.Window.Length).String(), duration(&d.Window.Hop).String(),
			strconv.Itoa(len(d.Feeds.Subscriptions)), strings.Join(d.Kafka.Topics, ","), strings.Join(hooks, ","))
	}
	return cmp.Or(table.Write(w), daemon.Check(cfg))
}

// setFromEnv gives each named flag that was not set the value of its variable:
// TRACKERD_KAFKA_IN for --kafka-in. Spaces separate the items of a list.
func setFromEnv(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		variable := "TRACKERD_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		flag, values := flags.Lookup(name), []string{os.Getenv(variable)}
		if flag == nil || flag.Changed || values[0] == "" {
			continue
		}
		if _, isList := flag.Value.(pflag.SliceValue); isList {
			values = strings.Fields(values[0])
		}
		for _, value := range values {
			if err := flags.Set(name, value); err != nil {
				return fmt.Errorf("%s: %w", variable, errors.Unwrap(err))
			}
		}
	}
	return nil
}
