package reports

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command writes a sweepd command that, from any folder, acts on the view's roots with its settings.
func (v *View) Command(args ...string) string {
	return shellLine(slices.Concat(args, v.Flags, v.Roots))
}

// applyCommand needs no roots, since a plan names its own.
func (v *View) applyCommand(planPath, actionID string) string {
	if absolute, err := filepath.Abs(planPath); err == nil {
		planPath = absolute
	}
	return shellLine(slices.Concat([]string{"apply", planPath, "--only", actionID}, v.Flags))
}

func (v *View) inboxCommand() string {
	args := slices.Concat([]string{"inbox", "list"}, v.Flags)
	if len(v.Roots) > 0 {
		args = append(args, "--root", v.Roots[0])
	}
	return shellLine(args)
}

func (v *View) waiveCommand(fingerprint string) string {
	return v.Command("waive", fingerprint, "--reason", "WHY")
}

// shellLine spells out control and invisible characters, so the line is safe to print as it is.
func shellLine(args []string) string {
	words := []string{"sweepd"}
	for _, arg := range args {
		word, _ := syntax.Quote(strings.ReplaceAll(arg, "\x00", ""), syntax.LangBash) // only a NUL cannot be quoted
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// ShortFingerprint is as much of the fingerprint as a person is shown.
func (f *Finding) ShortFingerprint() string { return f.Fingerprint[:min(len(f.Fingerprint), 8)] }
