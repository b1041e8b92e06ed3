package sweep

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// bounds tells the files that the user asked to have swept from those that only a link or a reference leads to.
// Those are checked but never quoted, since a root's author chooses them and may get to read the report.
type bounds struct {
	// allowed are real paths.
	allowed []string
	// real holds the paths resolved so far, so that each folder is looked at once.
	real map[string]string
}

func newBounds(cfg *config.Config) *bounds {
	b := &bounds{real: map[string]string{}}
	for _, path := range append([]string{cfg.Base(), cfg.Directive.File}, cfg.Roots...) {
		if real, err := filepath.EvalSymlinks(path); err == nil && cfg.CheckPath(path) == nil {
			b.allowed = append(b.allowed, real)
		}
	}
	return b
}

func (b *bounds) excludes(path string) bool {
	real := b.resolve(path)
	return !slices.ContainsFunc(b.allowed, func(root string) bool { return files.IsUnder(root, real) })
}

// resolve follows links as far as the path exists, which that of the gate's candidate does not.
func (b *bounds) resolve(path string) string {
	real, known := b.real[path]
	if known || path == filepath.Dir(path) {
		return cmp.Or(real, path)
	}
	real = filepath.Join(b.resolve(filepath.Dir(path)), filepath.Base(path))
	if _, err := os.Readlink(real); err == nil {
		if target, err := filepath.EvalSymlinks(real); err == nil {
			real = target
		}
	}
	b.real[path] = real
	return real
}

const notQuoted = "The file lies outside the roots, so its text is not shown; name its folder as a root to see it."

// conceal takes out of findings what no output may show. It comes after fingerprints, so that it changes none.
func (s *Sweeper) conceal(findings []workspace.Finding, b *bounds) {
	for i := range findings {
		f := &findings[i]
		isOfFileText := f.Rule != rule.FileUnreadable && f.Rule.Family() != "waiver" && f.Rule.Family() != "state"
		if isOfFileText && b.excludes(f.Place.Path) {
			f.Place.Excerpt, f.Help = nil, s.rules[f.Rule.ID].Help+" "+notQuoted
			if mayQuote(f) {
				f.Message = s.rules[f.Rule.ID].Title
			}
		}
		f.Message, f.Help = secret.Redact(f.Message), secret.Redact(f.Help)
	}
}

// mayQuote is false for the messages that are known to be a rule's own words.
func mayQuote(f *workspace.Finding) bool {
	return !slices.Contains([]string{"trigger", "stall", "file"}, f.Rule.Family()) || f.Rule == rule.HiddenText || f.Source != ""
}

// concealItem takes out of an item's row the words that come from outside the roots.
func (b *bounds) concealItem(row *reports.Item, item *workspace.Item) {
	if row.Name == "" && row.Classification.Autonomy == nil && row.Classification.Capability == nil {
		return
	}
	prompt := item.Prompt()
	isOutside := b.excludes(item.Place.Path)
	if isOutside {
		row.Name = ""
	}
	if isOutside || prompt != nil && prompt.Path != item.Place.Path && b.excludes(prompt.Path) {
		row.Classification.Autonomy, row.Classification.Capability = nil, nil
	}
}
