package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
)

var (
	//go:embed starter/sweepd.toml
	starterConfig string
	//go:embed starter/task-directive.md
	starterDirective string
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [ROOT]",
		Short: "Write a starter configuration and directive, and list your agent runtimes as roots",
		Long: `Writes sweepd.toml and system/task-directive.md in ROOT. If agent runtimes are
installed for you, it lists their folders in your own sweepd/sweepd.toml, since a
file in a root may not point outside it. It never overwrites a file.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := filepath.Abs(append(args, ".")[0])
			if err != nil {
				return err
			}
			if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
				fmt.Fprintln(a.stdout, "making the folder", printable.Line(root))
			}
			listed, err := a.listRuntimes(root)
			if err != nil {
				return err
			}
			settings := starterConfig
			if listed {
				const note = "# Your own sweepd/sweepd.toml lists the roots. Setting them here would replace that list.\n"
				settings = strings.Replace(settings, `roots = ["."]`, note+`# roots = ["."]`, 1)
			}
			if err := a.create(filepath.Join(root, config.FileName), settings); err != nil {
				return err
			}
			cfg, err := a.loadConfig([]string{root})
			if err != nil {
				return err
			}
			if err := cfg.CheckPath(cfg.Directive.File); err != nil {
				return fmt.Errorf("cannot write %s: %w", shortPath(cfg.Directive.File), err)
			}
			if err := a.create(cfg.Directive.File, starterDirective); err != nil {
				return err
			}
			return a.adviseAfterInit(cfg, listed)
		},
	}
}

func (a *app) adviseAfterInit(cfg *config.Config, rootsAreListed bool) error {
	view := &reports.View{Roots: cfg.Roots, Flags: cfg.Flags()}
	if rootsAreListed {
		own, err := config.Load(config.Request{File: config.UserFile()})
		if err != nil {
			return err
		}
		view.Roots = own.Roots
	}
	_, err := fmt.Fprintf(a.stdout, "Read the directive and make it yours.\nTo sweep: %s\nTo see how it would be added to your jobs: %s\n",
		view.Command(), view.Command("--repair", "--dry-run"))
	return err
}

// listRuntimes puts the installed runtimes' folders in the user's file, and reports whether that file now has root first.
func (a *app) listRuntimes(root string) (listed bool, err error) {
	runtimes := slices.DeleteFunc(runtimes.Installed(), func(dir string) bool { return dir == root || strings.HasPrefix(dir, root+"/") })
	path := config.UserFile()
	if len(runtimes) == 0 || path == "" {
		return false, nil
	}
	var table strings.Builder
	if err := toml.NewEncoder(&table).SetArraysMultiline(true).Encode(struct {
		Roots []string `toml:"roots"`
	}{append([]string{root}, runtimes...)}); err != nil {
		return false, err
	}
	for _, dir := range runtimes {
		fmt.Fprintln(a.stdout, "found", printable.Line(dir))
	}
	if _, err := os.Lstat(path); err != nil {
		const note = "# The folders that sweepd sweeps when you name none. The first holds the settings and the reports.\n"
		return true, a.create(path, note+"version = 1\n"+table.String())
	}
	cfg, err := config.Load(config.Request{File: path})
	if err != nil {
		return false, err
	}
	if unlisted := slices.DeleteFunc(append([]string{root}, runtimes...), func(dir string) bool { return slices.Contains(cfg.Roots, dir) }); len(unlisted) > 0 {
		fmt.Fprintf(a.stdout, "kept %s; to have sweepd and its daemon sweep these too, add them to its roots:\n", printable.Line(path))
		for _, dir := range unlisted {
			fmt.Fprintf(a.stdout, "  %q,\n", dir)
		}
		return false, nil
	}
	return cfg.Roots[0] == root, nil
}

// create writes a file unless there is one, and says which it did.
func (a *app) create(path, content string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = createIn(filepath.Dir(path), filepath.Base(path), content)
	}
	did := "wrote"
	if errors.Is(err, fs.ErrExist) {
		did = "kept"
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", shortPath(path), files.Cause(err))
	}
	_, err = fmt.Fprintln(a.stdout, did, printable.Line(shortPath(path)))
	return err
}

func createIn(dir, name, content string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	staged, err := atomicfile.Stage(root, name, 0o644, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Create(name)
}
