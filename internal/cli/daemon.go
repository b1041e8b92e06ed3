package cli

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/daemon"
	"github.com/sweepd/sweepd/internal/text/printable"
)

func (a *app) daemonCommand() *cobra.Command {
	var options daemon.Options
	cmd := &cobra.Command{
		Use:   "daemon [ROOT...]",
		Short: "Sweep at start, on a schedule and on every change",
		Long: `Sweeps at start, every 6 hours and whenever a file changes, and stores a report
each time the result differs. SIGHUP or an edit reloads the configuration;
SIGTERM stops it. Logs go to standard error.

With [notify] in the configuration it sends an alert when findings appear or
clear. With --listen it serves the report as a page, /report.json, /healthz and
/metrics; an address other than loopback needs a token in SWEEPD_LISTEN_TOKEN.`,
		RunE: func(cmd *cobra.Command, roots []string) error {
			if !a.now.IsZero() {
				return errors.New("the daemon goes by the real clock, so it takes no --now")
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, os.Interrupt)
			defer stop()
			reload := make(chan os.Signal, 1)
			signal.Notify(reload, syscall.SIGHUP)
			defer signal.Stop(reload)
			options.Reload, options.Log, options.Version = reload, a.logger(), version()
			options.Load = func() (*config.Config, error) { return a.loadConfig(roots) }
			return daemon.Run(ctx, options)
		},
	}
	cmd.Flags().BoolVar(&options.Repair, "repair", false, "apply the safe actions of each sweep")
	cmd.Flags().StringVar(&options.Listen, "listen", "", "serve the report, health and metrics on `ADDRESS`, such as 127.0.0.1:9464")
	return cmd
}

// logger writes JSON, or plain lines on a terminal. It never samples, so no line is dropped.
func (a *app) logger() *zap.Logger {
	settings := zap.NewProductionEncoderConfig()
	settings.EncodeTime, settings.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	encoder := zapcore.NewJSONEncoder(settings)
	if isTerminal(a.stderr) && a.format != "json" {
		encoder = zapcore.NewConsoleEncoder(settings)
	}
	level := zapcore.InfoLevel
	if a.verbose {
		level = zapcore.DebugLevel
	}
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(printableWriter{a.stderr})), level))
}

// printableWriter spells out what zap lets through: C1 controls and characters that hide or reorder text.
type printableWriter struct{ io.Writer }

func (w printableWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.Writer, printable.Lines(string(line)))
	return len(line), err
}
