package skill

import (
	"slices"
	"strings"
)

// A marker is a literal by which one runtime shows a modality.
type marker struct {
	// runtime is empty for a marker that counts in the code of any runtime.
	runtime       string
	modality      Modality
	secondaryOnly bool
	literals      []string
}

var markers = []marker{
	{"", streaming, false, []string{"stream=True", ".stream(", ".astream(", "astream_events", "run_streamed(", "run_stream("}},
	{"", conversational, false, []string{"m.chat(", "thread_id", "SQLiteSession("}},
	{"", reviewGated, false, []string{".interruptions", "interrupt(", "interrupt_before", "interrupt_after", `human_input_mode="ALWAYS"`}},
	{"", scheduled, false, []string{"/runs/crons", "crons.create"}},
	{"", realtimeMedia, false, []string{"RealtimeAgent(", "VoicePipeline("}},
	{"claude_code", streaming, false, []string{"--output-format stream-json"}},
	{"claude_code", conversational, false, []string{"--resume", "claude --continue", "`--continue`"}},
	{"claude_code", scheduled, false, []string{"/loop ", "/loop`"}},
	{"claude_code", reviewGated, true, []string{"plan mode", "Plan mode", "--permission-mode plan"}},
	{"claude_code", eventTriggered, true, []string{"PreToolUse", "PostToolUse", "SessionStart", "UserPromptSubmit"}},
	{"openclaw", scheduled, false, []string{"openclaw cron add"}},
	{"openclaw", eventTriggered, false, []string{"hooks:", `"hooks"`}},
	{"openclaw", heartbeat, false, []string{"heartbeat.every"}},
	{"crewai", streaming, true, []string{"LLMStreamChunkEvent"}},
	{"crewai", conversational, true, []string{"memory=True"}},
	{"crewai", reviewGated, true, []string{"human_input: true", "human_input=True", "@human_feedback"}},
	{"crewai", eventTriggered, false, []string{"@crewai_event_bus.on"}},
	{langGraph, eventTriggered, false, []string{"webhook"}},
	{letta, scheduled, false, []string{"/schedule", `"schedule"`, "cron_expression"}},
	{letta, heartbeat, false, []string{`"enable_sleeptime": true`, `"enable_sleeptime":true`, "enable_sleeptime: true", "enable_sleeptime=True"}},
	{letta, realtimeMedia, false, []string{"voice_convo_agent"}},
}

// runtimeSupport finds the cues that files, keys and code give.
func runtimeSupport(source *Source, d *document, runtime string) []support {
	const decisive = 2 * enoughSupport
	var supports []support
	add := func(modality Modality, weight float64, why string) {
		supports = append(supports, support{modality: modality, weight: weight, why: why})
	}
	if d.front.Child("schedule") != nil || d.front.Child("cron") != nil {
		add(scheduled, 2*decisive, "the front matter has a schedule")
	}
	if events := spelling(d.front, "on"); strings.Contains(events, "schedule") || strings.Contains(events, "daily") {
		add(scheduled, decisive, "`on:` in the front matter has a schedule")
	} else if d.front.Child("on") != nil {
		add(eventTriggered, decisive, "`on:` in the front matter names events")
	}
	if d.front.Child("hooks") != nil && runtime != "openclaw" {
		supports = append(supports, support{eventTriggered, enoughSupport, "the front matter has hooks", true})
	}
	for _, f := range source.files {
		if f.name == "HOOK.md" {
			add(eventTriggered, decisive, "it has a `HOOK.md`")
		} else if f.name == "HEARTBEAT.md" && hasCadence(f.text) {
			add(heartbeat, decisive, "its `HEARTBEAT.md` gives a cadence")
		}
	}
	for _, m := range markers {
		files := d.code
		if m.runtime != "" && m.runtime == runtime {
			files = source.files
		} else if m.runtime != "" {
			continue
		}
		if literal, found := firstIn(files, m.literals); found {
			supports = append(supports, support{m.modality, decisive, "it uses `" + strings.Trim(literal, " `") + "`", m.secondaryOnly})
		}
	}
	if runtime == letta {
		add(conversational, enoughSupport, "a Letta agent keeps its memory between messages")
	}
	return supports
}

func firstIn(files []file, literals []string) (literal string, found bool) {
	for _, literal := range literals {
		if slices.ContainsFunc(files, func(f file) bool { return strings.Contains(f.text, literal) }) {
			return literal, true
		}
	}
	return "", false
}

func hasCadence(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"every", "hourly", "daily", "interval", "cadence"}, func(word string) bool { return strings.Contains(text, word) })
}
