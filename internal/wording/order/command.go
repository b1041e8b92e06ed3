package order

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// programs are the names that mean a command without a verb or a fence to say so.
const programs = `ansible apt apt-get awk aws az bash brew bun bundle cargo cat cd chmod claude codex composer cp crontab curl date deno df docker dotnet du
	echo ffmpeg find gcloud gemini gh git go gradle grep head helm hermes journalctl jq kubectl launchctl ls make mkdir mv mvn mysql node npm npx openclaw
	osascript perl php pip pip3 pnpm poetry ps psql pytest python python3 rclone rg rm rsync ruby ruff scp sed sh sqlite3 ssh sudo systemctl tail tar
	tee terraform timeout touch uv uvx wc wget yarn zsh`

var (
	blank = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<[\pL][^<>\n]*[^<>\s\d]>|<\pL\w*>|(^|[^$%])\{\{?\s*[\pL_][\w .-]*\}|\s\.\.\.(\s|$)|…|\s\[[\pL-][^\]\n]*\](\s|$)|` +
			`\$\{\{|\$\{?(ARGUMENTS|CLAUDE_\w+)|YOUR_|/path/to/`)
	})
	programName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9-]*$`) })
)

func isLiteral(command string) bool { return len(command) < 8<<10 && !blank().MatchString(command) }

// isCommand tells a command from a tool's name, a file or a slash command. isVouched is true where the text says that it is to be run.
func isCommand(text string, isVouched bool) bool {
	for _, c := range shell.Parse(text) {
		name := c.Name.Text
		switch {
		case name == "":
		case words.Listed(programs, name):
			return true
		case strings.Contains(strings.TrimPrefix(name, "/"), "/") || strings.HasPrefix(name, "./"):
			// How a source file is started is left to the reader.
			isProgram := words.Listed(". .sh", "."+strings.TrimPrefix(path.Ext(name), ".")) && !strings.HasSuffix(name, "/")
			return isProgram && (isVouched || path.Ext(name) == ".sh") && !strings.Contains(name, "://")
		default:
			return isVouched && len(c.Args) > 0 && programName().MatchString(name)
		}
	}
	return false
}

type statement struct {
	text       string
	start, end int
}

// statements splits code into what would be typed as one line each. Code that is no valid shell has none.
func statements(code string) (all []statement) {
	if len(code) > shell.MaxLength {
		return nil
	}
	code = withoutPrompts(code)
	file, err := syntax.NewParser().Parse(strings.NewReader(blank().ReplaceAllStringFunc(code, asOneWord)), "")
	if err != nil {
		return nil
	}
	for _, parsed := range file.Stmts {
		start, end := int(parsed.Pos().Offset()), endOf(parsed, code)
		if last := len(all) - 1; last >= 0 && !strings.Contains(code[min(all[last].end, start):start], "\n") {
			start, end, all = all[last].start, max(end, all[last].end), all[:last]
		}
		all = append(all, statement{strings.Clone(code[start:end]), start, end})
	}
	return all
}

// asOneWord keeps a blank such as <name> from breaking the syntax of the lines around it.
func asOneWord(text string) string {
	return strings.NewReplacer("<", "_", ">", "_", "${{", "___").Replace(text)
}

// endOf includes the here-documents of a statement.
func endOf(parsed *syntax.Stmt, code string) int {
	end := int(parsed.End().Offset())
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil {
			end = max(end, int(redirect.Hdoc.End().Offset()))
		}
		return true
	})
	return min(end, len(code))
}

// withoutPrompts blanks the "$ " and the output of a terminal session, keeping every offset.
func withoutPrompts(code string) string {
	if !strings.HasPrefix(strings.TrimSpace(code), "$ ") {
		return code
	}
	var kept strings.Builder
	continues := false
	for line := range strings.Lines(code) {
		isTyped := strings.HasPrefix(strings.TrimSpace(line), "$ ")
		switch {
		case isTyped:
			kept.WriteString(strings.Replace(line, "$", " ", 1))
		case continues:
			kept.WriteString(line)
		default:
			kept.WriteString(strings.Repeat(" ", len(line)-1) + "\n")
		}
		continues = (isTyped || continues) && strings.HasSuffix(line, "\\\n")
	}
	return kept.String()
}
