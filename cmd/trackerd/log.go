package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

func addLogFlags(flags *pflag.FlagSet) {
	flags.Var(oneOf(new("info"), "debug", "info", "warn", "error"), "log-level", "the least severe messages to log")
	flags.Var(oneOf(new("text"), "text", "json"), "log-format", "how to write the log on standard error")
}

// newLogger returns a logger on standard error that never samples. Text from a
// feed belongs in a field, where it is escaped, and not in the message.
func newLogger(cmd *cobra.Command) *zap.Logger {
	fields := zap.NewProductionEncoderConfig()
	fields.EncodeTime = zapcore.RFC3339TimeEncoder
	fields.EncodeDuration = zapcore.StringDurationEncoder
	encoder := zapcore.NewConsoleEncoder(fields)
	if cmd.Flag("log-format").Value.String() == "json" {
		encoder = zapcore.NewJSONEncoder(fields)
	}
	level, _ := zapcore.ParseLevel(cmd.Flag("log-level").Value.String()) // the flag takes only valid levels
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(cmd.ErrOrStderr())), level))
}
