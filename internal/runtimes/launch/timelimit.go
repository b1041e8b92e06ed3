package launch

import (
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// timeLimit is the length of time that a timeout command is given, or 0 if that is unknown.
func timeLimit(s commandline.Script, c *shell.Command) time.Duration {
	for i := 0; i < len(c.Args); i++ {
		switch text := s.SpellOut(c.Args[i].Text); {
		case words.Listed("-s -k --signal --kill-after", text):
			i++
		case text != "" && text[0] != '-':
			if last := text[len(text)-1]; last >= '0' && last <= '9' {
				text += "s"
			}
			limit, _ := schedule.Duration(text)
			return limit
		}
	}
	return 0
}

// IsLocked reports whether the job takes a lock.
func (l *Run) IsLocked() bool { return l.isLocked }

// RequireTimeLimit reports an agent that no timeout command ends. effect says what a hang then does under this launcher.
func (l *Run) RequireTimeLimit(place workspace.Place, effect, help string) {
	if l.isUnlimited {
		l.item.Report(rule.LaunchNoTimeLimit, place, "Nothing ends a run that hangs: "+effect).Help = help
	}
}
