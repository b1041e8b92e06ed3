package shell

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
)

// Holdings tells what a text's commands make or start, and so may clear away, from what belongs to others.
type Holdings struct {
	commands []*Command
	made     []string
}

// Names are globs for the paths whose name says what they are.
type Names struct {
	// Scratch may go at any time. A Mirror's content is a copy, and what is Dated may go once it is old.
	Scratch, Mirror, Dated []string
}

// Survey reads the commands of one text, in order.
func Survey(commands []*Command) *Holdings {
	h := &Holdings{commands: commands}
	for _, c := range commands {
		for _, word := range madeBy(c) {
			if made := h.expand(word.Text, c.Start); !isTopFolder(made) {
				h.made = append(h.made, made)
			}
		}
	}
	return h
}

func madeBy(c *Command) []Word {
	operands := c.Operands()
	switch {
	case len(operands) == 0:
	case c.Program == "mkdir":
		// A hidden folder is a runtime's or a tool's, and is only made sure of.
		return slices.DeleteFunc(operands, func(w Word) bool { return strings.HasPrefix(baseName(w.Text), ".") })
	case c.Program == "git" && len(operands) > 2 && operands[0].Text == "clone", c.Program == "cp" && c.has("-r", "-R", "-a"):
		return operands[len(operands)-1:]
	}
	return nil
}

// isTopFolder reports whether a path is one that was there before any job, whatever mkdir -p says.
func isTopFolder(path string) bool {
	return slices.Contains([]string{".", "/", "~", "$HOME"}, path) || strings.HasPrefix(path, "/") && strings.Count(path, "/") == 1
}

func (c *Command) has(globs ...string) bool { return term{globs: globs}.holds(c) }

// expand follows the variables of a word to the values that they had at offset. One with no known value stays.
func (h *Holdings) expand(word string, offset int) string {
	const deepest, longest = 5, 1 << 10
	for i := 0; i < deepest && strings.Contains(word, "$") && len(word) < longest; i++ {
		if strings.HasPrefix(word, "$(mktemp") {
			_, rest, _ := strings.Cut(word, ")")
			word = "/tmp/mktemp" + rest
		}
		word = os.Expand(word, func(spelt string) string { return h.valueOf(spelt, offset) })
	}
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		word = "$HOME/" + rest
	}
	if strings.Contains(word, "..") {
		return word
	}
	return path.Clean(word)
}

func (h *Holdings) valueOf(spelt string, offset int) string {
	name, modifier, _ := strings.Cut(spelt, ":")
	for _, c := range slices.Backward(h.commands) {
		for _, assignment := range c.Env {
			value, ok := strings.CutPrefix(assignment, name+"=")
			if ok && c.Start < offset && value != "" {
				if own, fallback := variableIn(value); own == name {
					return strings.TrimSuffix(fallback, "}")
				}
				return value
			}
		}
		if c.Program == "read" && c.Start < offset && c.has(strings.ToLower(name)) && picksOldOnes(c.FedBy) {
			return oldOne
		}
	}
	if fallback, ok := strings.CutPrefix(modifier, "-"); ok {
		return fallback
	}
	return "$" + name
}

// oldOne stands for a file that a pipeline has picked for its age.
const oldOne = "/tmp/old"

// picksOldOnes reports whether a pipeline keeps the newest of a list, as "ls -t | tail -n +8" does.
func picksOldOnes(feeders []*Command) bool {
	return slices.ContainsFunc(feeders, func(c *Command) bool {
		countsFromEnd := c.has("-n") && c.has("-1*", "-2*", "-3*", "-4*", "-5*", "-6*", "-7*", "-8*", "-9*", "-$*")
		return c.Program == "tail" && c.has("+*") || c.Program == "head" && countsFromEnd
	})
}

// IsRoutine reports whether all that a command deletes, resets or kills is the text's own.
func (h *Holdings) IsRoutine(c *Command, names Names) bool {
	t := target{h, names, c}
	operands := c.Operands()
	switch c.Program {
	case "pkill", "killall":
		return len(operands) > 0 && h.starts(h.expand(operands[len(operands)-1].Text, c.Start))
	case "kill":
		return slices.ContainsFunc(c.FedBy, func(feeder *Command) bool {
			found := feeder.Operands()
			return feeder.Program == "pgrep" && len(found) > 0 && h.starts(h.expand(found[0].Text, c.Start))
		})
	case "rsync", "robocopy":
		return len(operands) > 1 && t.isCopy(operands[len(operands)-1].Text)
	case "git":
		return c.has("reset", "clean", "checkout", "restore", "rm") && t.isCopy(t.workingFolder())
	case "find":
		return t.findsOwn(c)
	}
	if len(operands) == 0 || operands[0].Text == "{}" {
		return picksOldOnes(c.FedBy) || slices.ContainsFunc(slices.Concat(c.FedBy, h.commands), func(find *Command) bool {
			return find.Program == "find" && (find.Start == c.Start || slices.Contains(c.FedBy, find)) && t.findsOwn(find)
		})
	}
	return !slices.ContainsFunc(operands, func(w Word) bool { return !t.isOwn(w.Text) })
}

// starts reports whether the text itself starts a program that the pattern names. An interpreter's name fits others' too.
func (h *Holdings) starts(pattern string) bool {
	name := baseName(strings.NewReplacer(`\`, "", ".*", " ", "[", "", "]", "").Replace(pattern))
	name = name[strings.LastIndexByte(name, ' ')+1:]
	if len(name) < 3 || slices.Contains(Interpreters, name) {
		return false
	}
	return slices.ContainsFunc(h.commands, func(c *Command) bool {
		run := []Word{c.Name}
		if slices.Contains(Interpreters, c.Program) || strings.HasPrefix(c.Name.Text, "$") {
			run = append(run, c.Operands()...)
		}
		return slices.ContainsFunc(run, func(w Word) bool { return strings.HasPrefix(baseName(h.expand(w.Text, c.Start)), name) })
	})
}

// target judges the paths of one command.
type target struct {
	*Holdings
	names   Names
	command *Command
}

func (t target) isNamed(globs []string, spelt string) bool {
	expanded := t.expand(spelt, t.command.Start)
	return slices.ContainsFunc(globs, func(glob string) bool { return english.Glob(glob, expanded) || english.Glob(glob, spelt) })
}

func (t target) isOwn(spelt string) bool {
	expanded := t.expand(spelt, t.command.Start)
	if expanded == "/tmp/*" || strings.Contains(expanded, "..") || isTopFolder(expanded) && expanded != "." {
		return false
	}
	if folder := t.workingFolder(); folder != "" && !strings.ContainsAny(expanded[:1], "/$~") {
		expanded = path.Join(t.expand(folder, t.command.Start), expanded)
	}
	isMade := slices.ContainsFunc(t.made, func(made string) bool { return strings.HasPrefix(expanded+"/", made+"/") })
	// One part of a mirror is about to be copied again. The whole of it may be the only backup.
	isInMirror := path.Base(expanded) != "*" && strings.Contains(spelt, "/") && t.isNamed(t.names.Mirror, path.Dir(path.Clean(spelt)))
	isScratch := strings.HasPrefix(expanded, "/tmp/") || t.isNamed(t.names.Scratch, spelt)
	return isMade || isInMirror || isScratch || strings.Contains(expanded, "tail -n +")
}

func (t target) isCopy(spelt string) bool {
	return spelt != "" && (t.isOwn(spelt) || t.isNamed(t.names.Mirror, spelt))
}

// workingFolder is where the command runs, as the text spells it, or "" if it does not say.
func (t target) workingFolder() string {
	c := t.command
	if i := slices.IndexFunc(c.Args, func(w Word) bool { return w.Text == "-C" }); c.Program == "git" && i >= 0 && i+1 < len(c.Args) {
		return c.Args[i+1].Text
	}
	for _, earlier := range slices.Backward(t.commands) {
		if earlier.Start < c.Start && (earlier.Program == "cd" || earlier.Program == "pushd") && len(earlier.Args) > 0 {
			return earlier.Args[0].Text
		}
	}
	return ""
}

func (t target) findsOwn(find *Command) bool {
	if len(find.Args) == 0 {
		return false
	}
	folder, isOld := find.Args[0].Text, find.has("-mtime", "-mmin", "-ctime", "-atime")
	named := func(globs []string) bool {
		for i, arg := range find.Args[:len(find.Args)-1] {
			negated := i > 0 && (find.Args[i-1].Text == "!" || find.Args[i-1].Text == "-not")
			if strings.HasSuffix(arg.Text, "name") && !negated && t.isNamed(globs, find.Args[i+1].Text) {
				return true
			}
		}
		return false
	}
	isExpired := isOld && (t.isNamed(t.names.Dated, folder) || named(t.names.Dated))
	return find.has("-empty") || t.isOwn(folder) || named(t.names.Scratch) || isExpired
}
