package systemd

import (
	"context"
	"net"
	"slices"
	"testing"
)

func TestWatchdogIsFedOnlyWhileAliveAndStatusIsOneLine(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	manager, err := net.ListenPacket("unixgram", "notify")
	if err != nil {
		t.Fatal(err)
	}
	defer manager.Close()
	t.Setenv("NOTIFY_SOCKET", "notify")
	t.Setenv("WATCHDOG_USEC", "4000")
	t.Setenv("WATCHDOG_PID", "")

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	checks := 0
	FeedWatchdog(ctx, func() bool {
		if checks++; checks == 5 {
			stop()
		}
		return checks <= 2
	})
	Status("a\nREADY=1")

	var got []string
	for message := make([]byte, 100); len(got) < 3; {
		size, _, err := manager.ReadFrom(message)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(message[:size]))
	}
	if want := []string{"WATCHDOG=1", "WATCHDOG=1", "STATUS=a<U+000A>READY=1"}; !slices.Equal(got, want) {
		t.Errorf("the manager heard %q", got)
	}
}
