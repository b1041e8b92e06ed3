package openclaw

import (
	"strings"
)

// bundledSkills are those that OpenClaw 2026.9.6 brings with it, and that so lie in no root.
var bundledSkills = strings.Fields(`1password apple-notes apple-reminders bear-notes blogwatcher blucli camsnap clawhub coding-agent control-ui
	diagram-maker eightctl gemini gh-issues gifgrep github gog goplaces healthcheck himalaya mcporter meme-maker model-usage nano-pdf node-connect
	node-inspect-debugger notion obsidian openai-whisper openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag
	sherpa-onnx-tts skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage things-mac tmux
	trello visualize weather xurl`)
