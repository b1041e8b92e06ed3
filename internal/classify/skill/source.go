package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

const maxFileBytes = 4 << 20

var pageExtensions = []string{".md", ".markdown", ".txt", ""}

// ReportName is the file that holds the mapping report.
const ReportName = "mapping_report.md"

// Source is the files at a skill's root. Subfolders hold generated packages and are not read.
type Source struct {
	files []file
	// hasCommands and hasCrewConfig are the two things sought below the root.
	hasCommands, hasCrewConfig bool
	// hasScripts marks a skill that ships programs of its own.
	hasScripts bool
	problems   []error
}

type file struct {
	name, extension string
	// text is empty for a kind of file that no signal is sought in.
	text string
	// front and body are the parts of text, for the kinds of file that can hold instructions.
	front *tree.Node
	body  string
}

// Open reads the skill at path: a folder, its entry file, or any other file on its own.
func Open(path string) (*Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	var s *Source
	switch name := filepath.Base(path); {
	case info.IsDir():
		s = Read(os.DirFS(path), Known{})
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: it is neither a folder nor a regular file", path)
	case slices.Contains([]string{"skill.md", "claude.md", "soul.md", "agents.md", "crew.py"}, strings.ToLower(name)):
		path = filepath.Dir(path)
		s = Read(os.DirFS(path), Known{})
	default:
		path, s = filepath.Dir(path), &Source{}
		s.add(Known{Name: name, Text: s.load(os.DirFS(path), name)})
	}
	// A stray unreadable file is only a warning, as long as there is something else to go by.
	if len(s.problems) > 0 && len(s.instructions()) == 0 && len(s.withExtension(".py", ".af")) == 0 {
		return nil, fmt.Errorf("%s: %w", path, errors.Join(s.problems...))
	}
	return s, nil
}

// Known is a file that the caller has read already. Its FrontMatter is parsed here if it is nil.
type Known struct {
	Name, Text  string
	FrontMatter *tree.Node
}

// Read reads the root of dir, but for the known file, if there is one.
func Read(dir fs.FS, known Known) *Source {
	s := &Source{}
	if known.Name != "" {
		s.add(known)
	}
	entries, err := fs.ReadDir(dir, ".")
	if err != nil {
		s.problems = append(s.problems, err)
	}
	exists := func(name string) bool { _, err := fs.Stat(dir, name); return err == nil }
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == ".claude":
			info, err := fs.Stat(dir, ".claude/commands")
			s.hasCommands = err == nil && info.IsDir()
		case name == "scripts" && entry.IsDir():
			s.hasScripts = true
		case name == "config" && !entry.Type().IsRegular():
			s.hasCrewConfig = exists("config/agents.yaml") && exists("config/tasks.yaml")
		case name == known.Name || name == ReportName || name[0] == '.' || !isFile(dir, entry):
		case slices.Contains([]string{".md", ".py", ".json", ".af", ".yaml", ".yml"}, extensionOf(name)):
			s.add(Known{Name: name, Text: s.load(dir, name)})
		default:
			s.add(Known{Name: name})
		}
	}
	return s
}

func isFile(dir fs.FS, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	info, err := fs.Stat(dir, entry.Name())
	return err == nil && info.Mode().IsRegular()
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

func (s *Source) add(known Known) {
	f := file{name: known.Name, extension: extensionOf(known.Name), text: known.Text}
	if slices.Contains(pageExtensions, f.extension) {
		f.front, f.body = splitFrontMatter(known.Text, known.FrontMatter)
	}
	s.files = append(s.files, f)
}

func (s *Source) load(dir fs.FS, name string) string {
	if info, err := fs.Stat(dir, name); err == nil && info.Size() > maxFileBytes {
		s.problems = append(s.problems, fmt.Errorf("%s: it is larger than %d MiB", name, maxFileBytes>>20))
		return ""
	}
	raw, err := fs.ReadFile(dir, name)
	if err != nil {
		s.problems = append(s.problems, err)
		return ""
	}
	decoded, err := source.Decode(raw)
	if err != nil {
		s.problems = append(s.problems, fmt.Errorf("%s: %w", name, err))
		return ""
	}
	return decoded.Text
}

func (s *Source) withExtension(extensions ...string) []file {
	var found []file
	for _, f := range s.files {
		if f.text != "" && slices.Contains(extensions, f.extension) {
			found = append(found, f)
		}
	}
	return found
}

// instructions returns the markdown that tells the agent what to do. Beside a
// SKILL.md that was written by hand, other pages are only reference.
func (s *Source) instructions() []file {
	pages := s.withExtension(pageExtensions...)
	i := slices.IndexFunc(pages, file.isSkillFile)
	switch {
	case i < 0:
		return pages
	case pages[i].isGenerated() && len(s.files) > 1:
		return slices.Delete(pages, i, i+1)
	}
	return pages[i : i+1]
}

// definitions returns the code and settings that define an agent.
func (s *Source) definitions() []file { return s.withExtension(".py", ".json", ".af", ".yaml", ".yml") }

func (f file) isSkillFile() bool { return strings.EqualFold(f.name, "SKILL.md") }

// isGenerated reports whether the file is a SKILL.md that the skill compiler wrote.
func (f file) isGenerated() bool {
	const headLines, headBytes = 30, 32 << 10
	read := 0
	for line := range strings.Lines(f.text[:min(len(f.text), headBytes)]) {
		if read++; read > headLines {
			break
		}
		if strings.Contains(line, "auto-generated by Melleafy") {
			return f.isSkillFile()
		}
	}
	return false
}
