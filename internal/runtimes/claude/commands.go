package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

const (
	// needRule are programs that are known not to be on Claude Code's own list of harmless ones.
	needRule = `. ansible apt apt-get awk aws az bash brew bun bundle cargo chmod chown claude codex command composer cp crontab curl deno docker dotnet env
		eval export ffmpeg find flock gcloud gemini gh git go gradle gzip helm hermes java kill kubectl launchctl ln make mkdir mv mvn mysql node npm npx
		open openclaw osascript perl php pip pip3 pkill pnpm poetry printenv psql pytest python python3 rclone rm rmdir rsync ruby ruff scp sed set sh sort
		source sqlite3 ssh sudo systemctl tar tee terraform touch tsc unzip uv uvx wget xargs yarn zip zsh`
	// harmlessSettings may stand before a command without hiding it from a rule.
	harmlessSettings = `NODE_ENV CI TZ LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME TERM COLORTERM NO_COLOR FORCE_COLOR GOOS GOARCH GO111MODULE GOEXPERIMENT
		CGO_ENABLED RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE`
	// shellVariables are set by the shell. Whether Claude Code takes them for harmless is not known.
	shellVariables = "PWD OLDPWD USER LOGNAME SHELL PATH HOSTNAME UID TMPDIR RANDOM"
	protectedNames = ".claude .git .mcp.json .claude.json .gitconfig .bashrc .bash_profile .zshrc .zprofile .profile"
)

// judge says whether grants, the mode and Claude Code's own list cover a line. Denied means that it needs approval.
func (p *policy) judge(line permit.Line, allow permissions) workspace.Ruling {
	if name := p.protectedTarget(line); name != "" {
		return permit.Denied("Claude Code protects "+name+" from writes, whatever the rules", "No rule grants that.")
	}
	if allow.whole("Bash") != nil {
		return workspace.Ruling{}
	}
	if form := formBeyondRules(line); form != "" {
		return permit.Denied(form+" needs approval, whatever rule names the command", "")
	}
	isExact := allow.find("Bash", func(rule permission) bool { return rule.pattern == line.Text }) != nil
	if ruling := p.judgeForm(line); ruling.Outcome != workspace.Allowed {
		if isExact {
			return workspace.Ruling{}
		}
		return ruling
	}
	var rulings []workspace.Ruling
	dir, hasMoved := p.dir, false
	for _, part := range line.Parts {
		bare := unwrapped(part)
		if !isExact {
			rulings = append(rulings, p.judgePart(part, allow))
		}
		rulings = append(rulings, p.judgeFiles(bare, dir, allow))
		if bare.Program() == "cd" {
			dir = paths.Expand(bare.Word(1), dir)
			hasMoved = hasMoved || dir != p.dir
		}
	}
	isGitOrWrite := func(part permit.Part) bool { return words.Listed("git cp mkdir mv rm rmdir touch", part.Program()) }
	if hasMoved && (slices.ContainsFunc(line.Parts, isGitOrWrite) || len(line.Writes) > 0) {
		rulings = append(rulings, permit.Denied("git or a write after a cd needs approval, whatever rule names the command", ""))
	}
	for _, name := range line.Reads {
		rulings = append(rulings, p.judgeRead(paths.Expand(name, dir), allow))
	}
	for _, name := range line.Writes {
		rulings = append(rulings, p.judgeWrite(paths.Expand(name, dir), allow))
	}
	return permit.Worst(rulings...)
}

// formBeyondRules names what not even an exact rule covers, or is empty.
func formBeyondRules(line permit.Line) string {
	if line.Construct == permit.Subshell || line.Construct == permit.Background {
		return line.Construct
	}
	for _, part := range line.Parts {
		if hasFlag := len(part.Operands()) < len(part.Words)-1; hasFlag && words.Listed("cp mv", part.Program()) {
			return "a flag to cp or mv"
		}
	}
	return ""
}

// judgeForm finds what keeps Claude Code from matching the parts of a line at all.
func (p *policy) judgeForm(line permit.Line) workspace.Ruling {
	construct := line.Construct
	var doubt workspace.Ruling
	for _, name := range line.Variables {
		switch {
		case name == "HOME":
		case words.Listed(shellVariables, name) || strings.Contains(line.Text, name+"="):
			doubt = permit.Uncertain("it is not known how Claude Code takes $" + workspace.Clip(name, 40))
		case construct == "":
			construct = "a variable"
		}
	}
	for _, part := range line.Parts {
		hasComment := slices.ContainsFunc(part.Words, func(word string) bool { return strings.Contains(word, "\n#") })
		switch bare := unwrapped(part); {
		case construct != "":
		case hasComment:
			construct = "a comment inside quotes"
		case words.Listed("flock watch setsid ionice eval", bare.Program()):
			construct = bare.Program()
		case bare.Program() == "find" && !bare.OnlyReads():
			construct = "a find that acts on files"
		}
	}
	if construct == "" {
		return doubt
	}
	return permit.Denied("only an exact rule covers a command with "+construct+", and there is none", p.exactGrant(line.Text))
}

func (p *policy) judgePart(part permit.Part, allow permissions) workspace.Ruling {
	bare := unwrapped(part)
	program := bare.Program()
	isAcceptedEdit := words.Listed("cp mkdir rm rmdir sed touch", program)
	isQuery := bare.Has("--version") && words.Listed("node python python3 claude", program) ||
		program == "docker" && words.Listed("ps images logs inspect", bare.Word(1))
	switch {
	case allow.forCommand(part.String(), bare.String(), strings.Join(append(slices.Clone(bare.Env), bare.Words...), " ")) != nil:
	case program == "":
		return permit.Uncertain("it is not known how Claude Code takes a bare assignment")
	case len(bare.Env) > 0:
		return p.uncovered(bare)
	case bare.OnlyReads() || isQuery || p.mode == "acceptEdits" && isAcceptedEdit:
	case isOfUnknownStanding(bare):
		return permit.Uncertain("it is not known whether Claude Code takes " + workspace.Clip(program, 40) + " for harmless")
	default:
		return p.uncovered(bare)
	}
	return workspace.Ruling{}
}

func isOfUnknownStanding(part permit.Part) bool {
	switch program := part.Program(); program {
	case "sed":
		return !part.EditsInPlace() && len(part.Operands()) < 2 // it filters a pipe
	case "git":
		return words.Listed("ls-remote ls-tree show-ref name-rev count-objects check-ignore --version", part.Word(1)) || part.Has("--list get-url")
	case "xargs":
		return len(part.Words) > 1 && part.From(len(part.Words)-1).OnlyReads()
	default:
		return !strings.Contains(program, "/") && !words.Listed(needRule, program)
	}
}

func (p *policy) uncovered(part permit.Part) workspace.Ruling {
	return permit.Denied("no rule in its flags or in permissions.allow covers it", p.exactGrant(part.String()))
}

func (p *policy) exactGrant(command string) string {
	isShowable := len(command) <= 100 && !strings.ContainsAny(command, "\n*") && secret.Redact(command) == command
	if !isShowable {
		return fmt.Sprintf("An exact Bash rule in %s would allow that one command.", p.grantIn)
	}
	return fmt.Sprintf("Bash(%s) in %s would allow that one command.", command, p.grantIn)
}

func (p *policy) judgeFiles(part permit.Part, dir string, allow permissions) workspace.Ruling {
	var rulings []workspace.Ruling
	read, written := part.Files()
	for _, name := range read {
		rulings = append(rulings, p.judgeRead(paths.Expand(name, dir), allow))
	}
	for _, name := range written {
		if path := paths.Expand(name, dir); !permit.IsInside(path, p.folders) {
			rulings = append(rulings, p.judgeWrite(path, allow))
		}
	}
	return permit.Worst(rulings...)
}

func (p *policy) judgeRead(path string, allow permissions) workspace.Ruling {
	if permit.IsInside(path, p.folders) || path == "/dev/null" || allow.forPath("Read", path, p.dir) != nil {
		return workspace.Ruling{}
	}
	return permit.Denied("it reaches outside the job's working folders", fmt.Sprintf("Read(/%s) in %s would allow reading that path.", path, p.grantIn))
}

func (p *policy) judgeWrite(path string, allow permissions) workspace.Ruling {
	if p.mode == "acceptEdits" && permit.IsInside(path, p.folders) || allow.forPath("Edit", path, p.dir) != nil {
		return workspace.Ruling{}
	}
	pattern := workspace.Relative(p.dir, path)
	if filepath.IsAbs(pattern) {
		pattern = "/" + pattern
	}
	return permit.Denied("no Edit rule covers the file that it writes", fmt.Sprintf("Edit(%s) in %s would allow writing that file.", pattern, p.grantIn))
}

func (p *policy) protectedTarget(line permit.Line) string {
	written := line.Writes
	for _, part := range line.Parts {
		if _, names := part.Files(); part.Program() != "tee" {
			written = slices.Concat(written, names)
		}
	}
	for _, name := range written {
		for step := range strings.SplitSeq(workspace.Relative(p.dir, paths.Expand(name, p.dir)), "/") {
			if words.Listed(protectedNames, step) {
				return step
			}
		}
	}
	return ""
}

// unwrapped drops the settings and wrappers that Claude Code looks through.
func unwrapped(part permit.Part) permit.Part {
	for len(part.Env) > 0 && words.Listed(harmlessSettings, strings.Split(part.Env[0], "=")[0]) {
		part.Env = part.Env[1:]
	}
	for len(part.Env) == 0 {
		length := wrapperLength(part)
		if length == 0 || length >= len(part.Words) {
			break
		}
		part = part.From(length)
	}
	return part
}

func wrapperLength(part permit.Part) int {
	n := 1
	switch part.Program() {
	case "timeout", "nice", "stdbuf":
		for ; strings.HasPrefix(part.Word(n), "-"); n++ {
			if words.Listed("-n -k -s", part.Word(n)) {
				n++
			}
		}
		if part.Program() == "timeout" {
			n++
		}
		return n
	case "time", "nohup", "xargs", "command", "builtin":
		if !strings.HasPrefix(part.Word(1), "-") {
			return n
		}
	}
	return 0
}
