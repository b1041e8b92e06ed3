package permit

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
)

const (
	readers = `[ basename cat cd cmp column comm cut date df diff dirname du echo egrep expr false file find free grep head hostname id jq ls md5sum nl nproc
		od paste printf ps pwd readlink realpath rev rg seq sha1sum sha256sum sleep sort stat strings tac tail test tr tree true type uname uniq uptime wc
		which whoami`
	gitReaders = "blame cat-file describe diff for-each-ref grep log ls-files merge-base rev-list rev-parse shortlog show status"
	// fileWriters change the files that they are given.
	fileWriters = "cp mkdir mv rm rmdir touch"
)

// OnlyReads reports whether a command is known to change nothing and to reach no network.
func (p Part) OnlyReads() bool {
	switch p.Program() {
	case "find":
		return !p.Has("-exec -execdir -ok -okdir -delete -fprint -fprintf -fls")
	case "sort", "tree":
		return !p.Has("-o --output")
	case "date":
		return !p.Has("-s --set")
	case "sed":
		return p.Has("-n") && !p.EditsInPlace()
	case "git":
		return p.isGitQuery()
	}
	return words.Listed(readers, p.Program())
}

func (p Part) isGitQuery() bool {
	rest := p.From(1)
	switch rest.Program() {
	case "branch", "tag":
		return len(rest.Operands()) == 0 || rest.Has("-l --list --contains --merged --no-merged")
	case "remote", "reflog":
		return len(rest.Operands()) == 0 || rest.Word(1) == "show"
	case "stash", "worktree":
		return words.Listed("list show", rest.Word(1))
	case "config":
		return rest.Has("--get")
	}
	return words.Listed(gitReaders, rest.Program())
}

// EditsInPlace reports whether the command is sed -i.
func (p Part) EditsInPlace() bool {
	return p.Program() == "sed" && slices.ContainsFunc(p.Words, func(word string) bool { return strings.HasPrefix(word, "-i") || word == "--in-place" })
}

// Files returns the arguments that common programs read and write, as they are spelt.
func (p Part) Files() (read, written []string) {
	operands := p.Operands()
	switch program := p.Program(); {
	case len(operands) == 0:
	case program == "cp":
		return operands[:len(operands)-1], operands[len(operands)-1:]
	case words.Listed(fileWriters+" tee", program):
		return nil, operands
	case p.EditsInPlace():
		return nil, operands[1:]
	case words.Listed("awk egrep grep jq rg sed", program):
		// A flag may take a value, so that only the last operand is sure to be a file.
		return operands[max(len(operands)-1, 1):], nil
	case program == "find" && !strings.HasPrefix(p.Word(1), "-"):
		return operands[:1], nil
	case words.Listed("cat cd diff file head ls md5sum sha256sum sort stat tail uniq wc", program):
		return operands, nil
	}
	return nil, nil
}

// Prefix is the program with its subcommands, which is what a narrow grant names. It leaves out flags and values, which may be secret.
func (p Part) Prefix() []string {
	const most = 3
	end := min(1, len(p.Words))
	for end < min(most, len(p.Words)) && isSubcommand(p.Words[end]) {
		end++
	}
	return p.Words[:end]
}

func isSubcommand(word string) bool {
	return word != "" && word[0] != '-' && !strings.ContainsAny(word, " \n\"'$=*@?") && !strings.Contains(word, "://")
}
