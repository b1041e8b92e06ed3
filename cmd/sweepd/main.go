// Command sweepd checks whether scheduled AI agent jobs will start, finish alone and stay within bounds.
package main

import (
	"os"

	"github.com/sweepd/sweepd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
