// Command sweepd checks whether scheduled AI agent jobs will start, finish alone and stay within bounds.
package main

import (
	"os"
	"runtime/debug"

	"github.com/sweepd/sweepd/internal/cli"
)

func main() {
	// A sweep makes much garbage and keeps little, so collecting less often is cheap in memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
