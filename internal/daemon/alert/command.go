package alert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/reports"
)

// command is a program and its arguments. The message reaches it on standard input only.
type command []string

func (c command) send(ctx context.Context, m *message) error {
	var input bytes.Buffer
	if err := reports.WriteJSON(&input, m); err != nil {
		return err
	}
	var complaint head
	cmd := exec.CommandContext(ctx, c[0], c[1:]...)
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = &input, &complaint, time.Second
	// The command is not the service, so it gets no way to speak for it.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "NOTIFY_SOCKET=") || strings.HasPrefix(pair, "WATCHDOG_")
	})
	// A script that hangs is ended together with its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // it succeeded, and left a child running
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not finish in time", c[0])
	case len(complaint) > 0:
		return fmt.Errorf("%s: %w: %s", c[0], err, complaint.withoutSecrets())
	default:
		return fmt.Errorf("%s: %w", c[0], err)
	}
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const kept = 500
	*h = append(*h, p[:min(len(p), kept-len(*h))]...)
	return len(p), nil
}

func (h *head) withoutSecrets() string {
	words := strings.Fields(secret.Redact(string(*h)))
	for i, word := range words {
		if strings.Contains(word, "://") {
			words[i] = "[URL]"
		}
	}
	return strings.Join(words, " ")
}
