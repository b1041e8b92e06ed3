// Command manpages writes a man page for each sweepd command into a folder.
// It is a program of its own so that sweepd need not carry a markdown renderer for it.
package main

import (
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/sweepd/sweepd/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manpages DIR")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	root.InitDefaultVersionFlag()
	escapeHelp(root)
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "sweepd", Manual: "sweepd manual"}, dir)
}

// escapeHelp keeps plain help text from being read as markdown.
func escapeHelp(cmd *cobra.Command) {
	cmd.Long = strings.NewReplacer("<", `\<`, "*", `\*`, "_", `\_`).Replace(cmd.Long)
	for _, child := range cmd.Commands() {
		escapeHelp(child)
	}
}
