package launch

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

var (
	// agentError is what an agent's own program prints as it gives up. An agent that writes about an error does not start a line so.
	agentError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\[[^\]]{1,40}\] ?|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+ )?(` + strings.Join([]string{
			`(Failed to authenticate\. )?API Error: `, `Invalid API key\b`, `Not logged in\b`, `OAuth token (has expired|revoked)`, `Login expired\b`,
			`Credit balance is too low`, `Claude (AI )?usage limit reached`, `(ERROR: )?You.ve hit your (\w+ )?limit`, `Error: Reached max turns`,
			`Error: Input must be provided`, `Not inside a trusted directory`, `Error: stdin is not a terminal`, `Please set an Auth method`,
			`ERROR: (unexpected status|exceeded retry limit|Your access token could not be refreshed)`, `error: (unknown option|unexpected argument) '`,
			`\{"type":"result",.*"is_error":true`,
		}, "|") + `)`)
	})
	// notFound is a shell's or a wrapper's word that a program did not start. The group is the program.
	notFound = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\S+: (?:(?:line )?\d+: )?(?:exec: |failed to (?:run command|execute) )?['‘"]?([^\s:'’"]+)['’"]?: ` +
			`(?:command not found|not found|No such file or directory|Permission denied)$|^\S+:\d+: command not found: (\S+)$`)
	})
	// frame is a line that a wrapper prints round each run.
	frame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(===|---|\[?\d{4}-\d\d-\d\d|\[?\w{3} \w{3} +\d+ \d\d:)`)
	})
	success = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(ok|succe\w+|(exit\w*|code|status|rc)[ =:]+0)\b`)
	})
)

// noteLogs records where the output of the commands goes.
func (l *Run) noteLogs(s commandline.Script, commands ...*shell.Command) {
	for _, c := range commands {
		targets := c.Writes
		if c.Program == "tee" {
			targets = c.Operands()
		}
		for _, target := range targets {
			if path := s.Resolve(target.Text); path == "" {
				l.noteDatedLogs(s, target.Text)
			} else if !slices.Contains(l.logs, path) {
				l.logs = append(l.logs, path)
			}
		}
	}
}

var dateCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\(date [^)]*\)|\x60date [^\x60]*\x60`) })

// noteDatedLogs takes the newest of the logs whose name holds the date, and keeps the few before it.
func (l *Run) noteDatedLogs(s commandline.Script, spelt string) {
	const mark, most = "<date>", 5
	dir, name := filepath.Split(s.Resolve(dateCall().ReplaceAllString(s.SpellOut(spelt), mark)))
	before, after, isDated := strings.Cut(name, mark)
	if !isDated {
		return
	}
	var series []string
	for _, entry := range l.Files.List(filepath.Clean(dir)) {
		rest, opens := strings.CutPrefix(entry.Name(), before)
		// Only a date that starts with its year sorts by name.
		if date, closes := strings.CutSuffix(rest, after); opens && closes && strings.HasPrefix(date, "20") && strings.Trim(date, "0123456789-_:T") == "" {
			series = append(series, dir+entry.Name())
		}
	}
	if slices.Reverse(series); len(series) > 0 && !slices.Contains(l.logs, series[0]) {
		l.logs, l.earlierLogs[series[0]] = append(l.logs, series[0]), series[1:min(len(series), most)]
	}
}

// readLogs counts the failed runs at the end of the logs that the last run wrote.
func (l *Run) readLogs() {
	// A run that went well may leave the log of errors alone, and an edit may have fixed the cause.
	const oneRun = time.Minute
	newest, written := l.item.Modified, map[string]time.Time{}
	for _, path := range slices.Concat(l.logs, l.followed) {
		if info, err := l.Files.Stat(path); err == nil && info.Mode().IsRegular() {
			if written[path] = info.ModTime(); info.ModTime().After(newest) {
				newest = info.ModTime()
			}
		}
	}
	for _, path := range l.logs {
		if newest.Sub(written[path]) <= oneRun {
			l.readLog(path)
		}
	}
}

// closingFailures counts the failures that a log ends in, and returns the last.
func (l *Run) closingFailures(path string) (failures int, last source.Text, isWhole bool) {
	const tailSize, mostFrames = 32 << 10, 3
	text, isWhole, _ := l.Files.Tail(path, tailSize)
	frames := 0
	for _, line := range slices.Backward(slices.Collect(source.FromString(text).Lines())) {
		content := strings.TrimSpace(line.Content)
		if agentError().MatchString(content) || l.isFailedStart(content) {
			if failures, frames = failures+1, 0; failures == 1 {
				last = line
			}
		} else if frames++; frames >= mostFrames || !frame().MatchString(content) || success().MatchString(content) {
			break
		}
	}
	return failures, last, isWhole
}

func (l *Run) readLog(path string) {
	failures, last, isWhole := l.closingFailures(path)
	if failures == 0 {
		return
	}
	for _, earlier := range l.earlierLogs[path] {
		more, _, _ := l.closingFailures(earlier)
		if more == 0 {
			break
		}
		failures += more
	}
	runs := &l.item.Job.Runs
	if failures <= runs.Failures || l.isFailedStart(strings.TrimSpace(last.Content)) && l.isForeseen() {
		return
	}
	runs.Failures, runs.Error = failures, workspace.Clip(last.Content, 300)
	if runs.Place = workspace.PlaceIn(path, last, 0, len(last.Content)); !isWhole {
		runs.Place.Line, runs.Place.Column = 1, 1
	}
}

// isFailedStart leaves out other programs, since a log may be shared and a script may go on without one.
func (l *Run) isFailedStart(line string) bool {
	parts := notFound().FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	name := parts[1] + parts[2]
	isScript := slices.ContainsFunc(l.followed, func(path string) bool { return shell.ProgramName(path) == shell.ProgramName(name) })
	return isScript || slices.Contains(l.programs, shell.ProgramName(name)) || name == "node"
}

// isForeseen reports whether a finding already names the cause of a failed start.
func (l *Run) isForeseen() bool {
	return slices.ContainsFunc(l.item.Problems, func(f workspace.Finding) bool {
		return f.Rule == rule.LaunchMissingReference && f.Severity == reports.Error
	})
}
