package classifycmd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/classify/skill"
	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/disk/atomicfile"
)

func skillCommand(env Env) *cobra.Command {
	var runtime, out string
	cmd := &cobra.Command{
		Use:   "skill PATH",
		Short: "Profile a skill: archetype, shape, tools, source runtime and modality",
		Long: `Reads the files at the root of a skill's folder, or one file on its own, and
prints its classification.json. If two axes contradict each other, the result is
still printed and written, with the reason under "halt", and the exit code is 3.`,
		Example: `  sweepd classify skill skills/weather --out build/weather`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("source-runtime") && !slices.Contains(skill.Runtimes(), runtime) {
				return fmt.Errorf("--source-runtime is %q; use one of %s", runtime, strings.Join(skill.Runtimes(), ", "))
			}
			_, model, err := env.settings("")
			if err != nil {
				return err
			}
			source, err := skill.Open(args[0])
			if err != nil {
				return failure(err)
			}
			profile := skill.Analyse(source, runtime)
			if err := profile.AskModel(cmd.Context(), model, source); err != nil {
				return failure(err)
			}
			if out != "" {
				if err := writeProfile(out, profile); err != nil {
					return failure(fmt.Errorf("--out %s: %w", out, err))
				}
			}
			result := profile.Classification()
			if err := printJSON(cmd, result); err != nil || result.Halt == nil {
				return err
			}
			return exit.With(exit.Halted, errors.New("halted: "+*result.Halt))
		},
	}
	cmd.Flags().StringVar(&runtime, "source-runtime", "", "skip detection and take the skill to be for `RUNTIME`")
	cmd.Flags().StringVar(&out, "out", "", "write intermediate/classification.json and mapping_report.md under `DIR`")
	return cmd
}

func writeProfile(dir string, profile *skill.Profile) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	content, err := marshal(profile.Classification())
	if err != nil {
		return err
	}
	if err := root.MkdirAll("intermediate", 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(root, "intermediate/classification.json", content, 0o644); err != nil {
		return err
	}
	earlier, err := root.ReadFile(skill.ReportName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomicfile.Write(root, skill.ReportName, []byte(profile.Report(string(earlier))), 0o644)
}
