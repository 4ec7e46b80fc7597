package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/trackerd/trackerd/internal/remote"
	"github.com/trackerd/trackerd/internal/terminal"
	"github.com/trackerd/trackerd/store"
)

type outbox struct {
	Hooks   []store.Sink    `json:"hooks"`
	Refused []store.Refusal `json:"refused"`
}

var outboxQuery = remote.Query[struct{}, outbox]{
	Name: "hooks-list",
	Do: func(_ context.Context, db *store.Store, _ struct{}) (o outbox, err error) {
		o.Hooks, err = db.Sinks()
		if err == nil {
			o.Refused, err = db.Refusals()
		}
		return o, err
	},
}

func newHooksListCommand() *cobra.Command {
	return onDatabase(&cobra.Command{
		Use:     "list",
		Short:   "Show each hook's health, and the deliveries that were refused",
		Example: "  trackerd hooks list --db trackerd.db",
		Args:    cobra.NoArgs,
	}, runHooksList)
}

func runHooksList(cmd *cobra.Command, path string, _ []string) error {
	o, err := outboxQuery.Run(cmd.Context(), path, struct{}{})
	if err != nil {
		return err
	}
	if len(o.Hooks) == 0 {
		cmd.PrintErrln("No hook has run on this database; give trackerd run one with --hook or --config.")
		return nil
	}
	return errors.Join(printSinks(cmd.OutOrStdout(), o.Hooks), printRefusals(cmd.OutOrStdout(), o.Refused))
}

func printSinks(w io.Writer, sinks []store.Sink) error {
	table := terminal.NewTable(
		terminal.Column{Title: "HOOK"}, terminal.Column{Title: "KIND"}, terminal.Column{Title: "SENT", Right: true},
		terminal.Column{Title: "REFUSED", Right: true}, terminal.Column{Title: "LAST SENT"}, terminal.Column{Title: "STATE", Shrink: true},
	)
	for _, s := range sinks {
		state := "ok"
		switch {
		case s.Retired:
			state = "removed from the config"
		case !s.Failing.IsZero():
			state = "retrying since " + formatTime(s.Failing) + ": " + s.Error
		case s.Error != "":
			state = "refusing: " + s.Error
		}
		table.Row(s.Name, s.Kind, strconv.FormatUint(s.Delivered, 10), strconv.Itoa(s.Refused), formatTime(s.Sent), state)
	}
	return table.Write(w)
}

func printRefusals(w io.Writer, refusals []store.Refusal) error {
	if len(refusals) == 0 {
		return nil
	}
	table := terminal.NewTable(
		terminal.Column{Title: "REFUSED BY"}, terminal.Column{Title: "NUMBER", Right: true}, terminal.Column{Title: "AT"},
		terminal.Column{Title: "EVENT", Shrink: true}, terminal.Column{Title: "REASON", Shrink: true},
	)
	for _, r := range refusals {
		if r.Queued {
			r.Reason = "queued to go again, after " + r.Reason
		}
		table.Row(r.Sink, strconv.FormatUint(r.Position, 10), formatTime(r.At), r.Headline(), r.Reason)
	}
	fmt.Fprintln(w)
	return table.Write(w)
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.UTC().Format("2006-01-02 15:04Z")
}

// refusalArgs choose refusals as store.Resend does.
type refusalArgs struct {
	Hook     string
	Position uint64
}

var resendQuery = remote.Query[refusalArgs, int]{
	Name: "hooks-resend", Writes: true,
	Do: func(_ context.Context, db *store.Store, a refusalArgs) (int, error) {
		return db.Resend(a.Hook, a.Position)
	},
}

var dismissQuery = remote.Query[refusalArgs, int]{
	Name: "hooks-dismiss", Writes: true,
	Do: func(_ context.Context, db *store.Store, a refusalArgs) (int, error) {
		return db.Dismiss(a.Hook, a.Position)
	},
}

func newResendCommand() *cobra.Command {
	return editsRefusals(resendQuery, "queued for the daemon to send", &cobra.Command{
		Use:     "resend [HOOK [NUMBER]]",
		Short:   "Send refused deliveries again: all, a hook's, or one",
		Example: "  trackerd hooks resend\n  trackerd hooks resend pager 1042",
		Args:    cobra.MaximumNArgs(2),
	})
}

func newDismissCommand() *cobra.Command {
	return editsRefusals(dismissQuery, "dismissed", &cobra.Command{
		Use:     "dismiss HOOK [NUMBER]",
		Short:   "Set a hook's refused deliveries aside, or one of them; the Feeds page can bring them back",
		Example: "  trackerd hooks dismiss pager 1042",
		Args:    cobra.RangeArgs(1, 2),
	})
}

// editsRefusals makes cmd run the query on the refusals that its arguments choose.
func editsRefusals(query remote.Query[refusalArgs, int], outcome string, cmd *cobra.Command) *cobra.Command {
	flags := addConfigFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := flags.load(cmd.Flags())
		if err != nil {
			return err
		}
		var chosen refusalArgs
		if len(args) > 0 {
			chosen.Hook = args[0]
			if chosen.Hook == "" { // as from an unset variable, and it would mean every hook
				return errors.New("the hook's name is empty")
			}
		}
		if len(args) > 1 {
			chosen.Position, err = strconv.ParseUint(args[1], 10, 64)
			if err != nil || chosen.Position == 0 {
				return fmt.Errorf("%q is not a delivery's number; see trackerd hooks list", args[1])
			}
		}
		n, err := query.Run(cmd.Context(), cfg.DB, chosen)
		if err != nil {
			return err
		}
		if n == 0 && len(args) > 0 {
			return errors.New("there is no such refused delivery; see trackerd hooks list")
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), n, outcome)
		return err
	}
	return cmd
}
