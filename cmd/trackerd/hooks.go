package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/config"
	"github.com/trackerd/trackerd/internal/notify"
)

func newHooksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hooks",
		Short: "Try hooks, see their health, and resend what they refused",
		Example: `  trackerd hooks test --config trackerd.yaml
  trackerd hooks preview --since 7d --publishers 6
  trackerd hooks list
  trackerd hooks resend pager`,
		Args: cobra.NoArgs, // so that a misspelt command fails
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newHooksTestCommand(), newHooksPreviewCommand(), newHooksListCommand(), newResendCommand(), newDismissCommand())
	return cmd
}

func newHooksTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [HOOK...]",
		Short: "Send a sample alert to each hook, or to those named",
		Example: `  trackerd hooks test --config trackerd.yaml pager
  trackerd hooks test --hook https://example.org/alerts`,
	}
	flags := addConfigFlags(cmd.Flags())
	flags.Connects = true
	cmd.Flags().StringArrayVar(&flags.Hooks, "hook", nil, "a hook's `URL`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		cfg, err := flags.load(cmd.Flags())
		if err != nil {
			return err
		}
		hooks, err := namedHooks(cfg, names)
		if err != nil {
			return err
		}
		var failures []error
		for _, h := range hooks {
			if err := h.Test(cmd.Context()); err != nil {
				failures = append(failures, fmt.Errorf("%s (%s): %w", h.Name, h.Preset, err))
			} else {
				fmt.Fprintf(cmd.OutOrStdout(), "%s (%s): sent\n", h.Name, h.Preset)
			}
		}
		return errors.Join(failures...)
	}
	return cmd
}

// namedHooks returns the configured hooks with these names, or all if there are none.
func namedHooks(cfg *config.Config, names []string) (named []notify.Hook, err error) {
	if len(cfg.Hooks) == 0 {
		return nil, errors.New("there are no hooks; name the file that has them with --config")
	}
	if len(names) == 0 {
		return cfg.Hooks, nil
	}
	var known []string
	byName := map[string]notify.Hook{}
	for _, h := range cfg.Hooks {
		known = append(known, h.Name)
		byName[h.Name] = h
	}
	for _, name := range names {
		name, err = config.Choose(name, known...)
		if err != nil {
			return nil, fmt.Errorf("the hook %w", err)
		}
		named = append(named, byName[name])
	}
	return named, nil
}
