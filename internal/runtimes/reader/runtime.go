// Package reader is what a runtime's package is written against: the Runtime that it declares, and the means to turn files into items.
package reader

import (
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Runtime is all that the rest of sweepd knows of an agent runtime, a launcher or a layout of files. Every field is optional.
type Runtime struct {
	// Folder is the name of its folder in a home, such as ".codex".
	Folder string
	// Homes lists where this user would have it installed.
	Homes func() []string
	// Formats are tried in order.
	Formats []Format
	// Stores are its lists of jobs in JSON. Runtimes share file names, so these go by content.
	Stores []Store
	// Programs are its command lines, by name.
	Programs map[string]Program
	// Loads says which flawed skills it loads from its Folder.
	Loads Loader
	// Candidate says how the gate takes one of its jobs.
	Candidate Candidate
	// BuiltIn lists, between blanks, the commands that it answers without any file.
	BuiltIn string
}

// Loader lists the flaws in a skill that a runtime puts up with. Every one takes a name that differs from the folder's.
type Loader struct {
	Name string
	// LooseYAML is front matter that is not valid YAML, and BareColon only an unquoted colon in the description.
	NoFrontMatter, LooseYAML, BareColon bool
	// LooseYAMLLately marks a runtime whose older releases drop such a skill.
	LooseYAMLLately                        bool
	NoName, NoDescription, LongDescription bool
}

// Format is one kind of file.
type Format struct {
	// What names it for a user who was told that nothing was found.
	What string
	// OfSkill marks the pages of a skill.
	OfSkill bool
	// Fits goes by place alone. Read may still find that the content is something else.
	Fits func(Entry) bool
	Read func(*Reading) (recognised bool)
}

// Store is one kind of JSON file that lists jobs.
type Store struct {
	// IsOwnPlace reports whether a file has the name and place that the runtime gives it.
	IsOwnPlace func(Entry) bool
	// Resembles judges a file of another name by the keys near its start.
	Resembles func(has func(keys ...string) bool) bool
	// Live, if set, returns the store that the runtime reads if dir is its folder, and else "".
	Live func(r *Reading, dir string) string
	// Records returns the list of jobs, or nil if the content is something else.
	Records func(r *Reading, root *tree.Node) *tree.Node
	Read    func(r *Reading, root *tree.Node, records []*tree.Node)
	// Tolerant marks a runtime that takes comments and trailing commas. TakesControls marks one that takes only raw control characters.
	Tolerant, TakesControls bool
	// InProjects marks a store that any project may have, also one inside another runtime's folder.
	InProjects bool
}

// Program is a command that starts an agent.
type Program struct {
	commandline.CLI
	// Started, if set, is told of each job that a launcher starts with it.
	Started func(Start)
}

// Start is one call of a Program on behalf of a job.
type Start struct {
	*Reading
	Item   Item
	Script commandline.Script
	Call   commandline.Call
	// Written are the names, without their folders, of what the job's earlier commands write.
	Written []string
	AsRoot  bool
}

// Place is where the call is written.
func (s Start) Place() workspace.Place { return s.Script.Place(s.Call.Start, s.Call.End) }

// Prompt is the call's main prompt as it is written, or "".
func (s Start) Prompt() string {
	if len(s.Call.Prompts) == 0 {
		return ""
	}
	return s.Call.Prompts[0].Text
}

// Runtimes are all that sweepd knows.
type Runtimes []Runtime

// Program returns the program of that name.
func (all Runtimes) Program(name string) (Program, bool) {
	for i := range all {
		if program, ok := all[i].Programs[name]; ok {
			return program, true
		}
	}
	return Program{}, false
}

// CLIs finds the command lines of every runtime.
func (r *Reading) CLIs() commandline.Lookup {
	return func(name string) (commandline.CLI, bool) {
		program, ok := r.Runtimes.Program(name)
		return program.CLI, ok
	}
}

// Owner returns the runtime whose own folder is the nearest above the file, or nil.
func (r *Reading) Owner() (owner *Runtime) {
	nearest := ""
	for i, runtime := range r.Runtimes {
		if dir := r.Ancestor(runtime.Folder); len(dir) > len(nearest) {
			owner, nearest = &r.Runtimes[i], dir
		}
	}
	return owner
}
