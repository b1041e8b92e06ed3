package daemon

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

// The test opens a descriptor for each file, as kqueue does, so that it runs on Linux too.
func TestWatchesAreReleasedBeforeDescriptorsRunOut(t *testing.T) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 200, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual) }()
	core, logs := observer.New(zap.WarnLevel)
	w := newWatcher(zap.New(core))
	defer w.close()
	w.backend = kqueue
	w.backend.add = func(events *fsnotify.Watcher, dir string) error {
		for range 10 {
			file, err := os.Open(dir)
			if err != nil {
				return err
			}
			t.Cleanup(func() { _ = file.Close() })
		}
		return kqueue.add(events, dir)
	}
	var first *fsnotify.Watcher
	for round := range 2 {
		if w.begin(t.TempDir()); round == 0 {
			first = w.events
		}
		for range 30 {
			dir := t.TempDir()
			w.watch(dir)
			if _, err := os.ReadDir(dir); err != nil {
				t.Fatalf("the sweep cannot read: %v", err)
			}
		}
		if w.end(); !w.blind || w.events != nil {
			t.Fatalf("round %d: polling is %v, and watching %v", round, w.blind, w.events != nil)
		}
	}
	if err := first.Add(t.TempDir()); !errors.Is(err, fsnotify.ErrClosed) {
		t.Errorf("the watches are still held: %v", err)
	}
	if said := logs.All(); len(said) != 1 || !strings.Contains(said[0].Message, "kern.maxfilesperproc") {
		t.Errorf("it logged %v", said)
	}
}
