package main

import (
	"os"
	"strings"
	"testing"

	"github.com/sweepd/sweepd/internal/disk/files"
)

func TestRepairWaitsForAWriterToFinish(t *testing.T) {
	const job = "cron.d/slow__interval@1h.md"
	f := newFolder(t, map[string]string{"system/task-directive.md": "> Policy: nobody is present.\n", job: "Step one.\n"})
	writer, err := os.OpenFile(f.path(job), os.O_WRONLY|os.O_APPEND, 0)
	f.must(err)
	if !files.IsOpenForWriting(f.path(job)) {
		t.Skip("this file system has no leases")
	}
	if out := f.run("--repair", f.root); !strings.Contains(out, "open for writing") {
		t.Errorf("the repair did not wait:\n%s", out)
	}
	_, err = writer.WriteString("Step two.\n")
	f.must(err)
	f.must(writer.Close())
	f.run("--repair", f.root)
	if got := f.read(job); got != "> Policy: nobody is present.\n\nStep one.\nStep two.\n" {
		t.Errorf("the job is now %q", got)
	}
}
