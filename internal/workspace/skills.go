package workspace

// Skills says how a job's runtime finds skills and command files.
type Skills struct {
	// Dirs are where it looks for skills, and CommandDirs for command files. The first that has a name wins.
	Dirs, CommandDirs []string
	// Closed marks a runtime that is known to look nowhere else.
	Closed bool
	// Bundled are the skills that it brings with it.
	Bundled []string
	// SlashIsTyped marks a runtime that takes a prompt's opening "/name" as typed by a person.
	SlashIsTyped bool
	// Find, if set, replaces the search of Dirs. It returns the files that the runtime loads for a reference, or why it refuses.
	Find func(Reference, SkillIndex) (files []string, refusal string)
	// Withholds, if set, returns why the runtime will not load a skill that exists, or nil. The finding needs no place.
	Withholds func(SkillUse) *Finding
}

// SkillIndex is what a sweep knows of the disk.
type SkillIndex interface {
	Exists(path string) bool
	// Skills returns the main files of the skills in the roots that go by a name, however spelt, and of archived ones that did.
	Skills(name string) (live, archived []string)
	// Folders lists the folders in dir.
	Folders(dir string) []string
}

// SkillUse is a skill or command that a job is told to use.
type SkillUse struct {
	SkillIndex
	Reference Reference
	// Path is empty for one that is built in, and Skill is nil for that and for a command file.
	Path  string
	Skill *Item
}

// Keys are a skill's front matter by lower-case path, such as "metadata.openclaw.requires.bins". A list is one entry.
type Keys map[string][]string

// First returns the value of a key that is no list, or "".
func (k Keys) First(path string) string {
	if values := k[path]; len(values) > 0 {
		return values[0]
	}
	return ""
}
