package sweep

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/skill"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
)

// Skills implements launchaudit.Library. Folder names come first, so that a gate need not open every skill.
func (l *library) Skills(name string) (live, archived []string) {
	found, known := l.skillsFound[name]
	if !known {
		found.live, found.archived = l.findSkills(name)
		l.skillsFound[name] = found
	}
	return found.live, found.archived
}

type skillFiles struct{ live, archived []string }

func (l *library) findSkills(name string) (live, archived []string) {
	if l.skillsNamed == nil {
		l.skillsNamed = map[string][]string{}
		for dir, main := range l.skillFiles {
			l.skillsNamed[skillKey(filepath.Base(dir))] = append(l.skillsNamed[skillKey(filepath.Base(dir))], main)
		}
	}
	key := skillKey(name)
	if l.skillsNamed[key] == nil && !l.namesRead {
		l.indexDeclaredNames()
	}
	slices.Sort(l.skillsNamed[key])
	for _, main := range l.skillsNamed[key] {
		if skill.IsRetired(l.entryFor(main)) {
			archived = append(archived, main)
		} else {
			live = append(live, main)
		}
	}
	return live, archived
}

// indexDeclaredNames adds the names that skills give themselves, where no folder has that name.
func (l *library) indexDeclaredNames() {
	l.namesRead = true
	declared := map[string][]string{}
	dirs := slices.Collect(maps.Keys(l.skillFiles))
	names := make([]string, len(dirs))
	onEveryCore(context.Background(), len(dirs), func(i int) { names[i] = l.declaredName(dirs[i]) })
	for i, name := range names {
		main := l.skillFiles[dirs[i]]
		if key := skillKey(name); l.skillsNamed[key] == nil {
			declared[key] = append(declared[key], main)
		}
	}
	for key, mains := range declared {
		l.skillsNamed[key] = mains
	}
}

// declaredName may be empty for a skill that has its folder's name.
func (l *library) declaredName(dir string) string {
	if item := l.skills[dir]; item != nil {
		return item.ID
	}
	// Nearly every skill opens with that name.
	if head, _ := files.NewTracker(l.cache.overlay).Head(l.skillFiles[dir], 256); strings.Contains(head, "name: "+filepath.Base(dir)+"\n") {
		return ""
	}
	head, _ := files.NewTracker(l.cache.overlay).Head(l.skillFiles[dir], 8<<10)
	_, keys, _ := frontmatter.Parse(source.FromString(head))
	return keys.Get("name").String()
}

func skillKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' {
			return '-'
		}
		return r
	}, strings.ToLower(name))
}
