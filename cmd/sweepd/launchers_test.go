package main

import (
	"strings"
	"testing"
)

func TestTheGateJudgesAServiceWithItsTimer(t *testing.T) {
	f := newFolder(t, map[string]string{"deploy/j.timer": "[Timer]\nOnCalendar=06:15\n"})
	for command, want := range map[string]string{
		`/opt/claude -p "Count the shelves."`: "Accepted",
		`~/claude -p "Count the shelves."`:    "systemd uses no shell",
	} {
		f.write("deploy/j.service", "[Service]\nExecStart="+command+"\n")
		output, _ := f.command("--preflight-create", f.path("deploy/j.service"), f.root).Output()
		if !strings.Contains(string(output), want) {
			t.Errorf("%s: %s", command, output)
		}
	}
}
