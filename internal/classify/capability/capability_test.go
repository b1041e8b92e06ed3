package capability

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestTypicalWork(t *testing.T) {
	for level, tasks := range map[Level][]string{
		Low: {
			"Create a new bead for the login bug", "Add the label backend to bd-12", "Rename Client to Session across the whole project",
			"Add a field to the User struct; it has one call site", "Change the timeout constant to 30", "Fix the typo in the help text",
			"Fix an off-by-one in the loop", "Add a short function copying the existing isOpen", "Add one more case to the switch",
			"P1, urgent: change the retry limit from 3 to 5",
		},
		Standard: {
			"Pass the locale parameter through the handler, service and store layers", "Add an endpoint like the existing ones",
			"Extend the parser to accept ranges", "Add a --quiet flag to the CLI", "Write unit tests for the config package",
			"Refactor the exporter, keeping its API", "Investigate why the export fails; the cause is unclear",
			"Write documentation for the lock-free queue and its memory ordering invariants",
			"Add the circuit breaker to all twelve services, following the same pattern as billing",
		},
		High: {
			"Implement a lock-free queue", "Build a cache with invalidation", "Implement dependency resolution",
			"Write a new algorithm for sorting with cycles", "Implement a large state machine for orders",
			"Change error handling across all subsystems", "Fix the data race and the memory safety bugs",
			"Design a protocol with hard trade-offs",
		},
	} {
		for _, task := range tasks {
			if got := Assess(Task{Description: task}, false); got.Difficulty != level || got.Source != FromEvidence {
				t.Errorf("%q: got %s (%s), want %s", task, got.Difficulty, got.Reason, level)
			}
		}
	}
}

func TestNoEvidenceIsStandard(t *testing.T) {
	if got := Assess(Task{Description: "Sort out the situation"}, false); got.Difficulty != Standard || got.Source != FromDefault || !got.doubtful {
		t.Errorf("got %+v", got)
	}
}

func TestQuotedPolicyIsNotTheTask(t *testing.T) {
	body := "> Policy: review, investigate and summarize each failure.\n\nRemind me to water the plants."
	if got := Assess(Task{Description: body}, false); got.Difficulty != Low {
		t.Errorf("got %+v", got)
	}
}

// The rules were tuned on these tasks, so this guards against regressions and says nothing of fresh ones.
func TestLabelledTasks(t *testing.T) {
	raw, err := os.ReadFile("testdata/tasks.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var right, total int
	for _, line := range strings.Split(strings.TrimSpace(string(raw)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		got := Assess(Task{Title: fields[1], Description: fields[2]}, false)
		if total++; got.Difficulty == Level(fields[0]) {
			right++
		} else {
			t.Logf("%s: got %s (%s)", line, got.Difficulty, got.Reason)
		}
		if untitled := Assess(Task{Description: fields[2]}, false); fields[0] == "low" && (got.Difficulty == High || untitled.Difficulty == High) {
			t.Errorf("a low task is rated high: %s", line)
		}
	}
	if 100*right < 88*total {
		t.Errorf("%d of %d are right, under 88%%", right, total)
	}
}

const enriched = "Add `Close()` to `internal/pool/pool.go:40,52`, following `Open()` at `pool.go:/Open/`. It must return nil when idle. See bd-12."

func TestClarity(t *testing.T) {
	for _, test := range []struct {
		task    Task
		strict  bool
		missing []string
	}{
		{Task{Title: "Rename a to b"}, false, []string{lacksDescription}},
		{Task{Description: "fix it"}, false, []string{lacksWhat, lacksDone}},
		{Task{Description: "Make the app better somehow, it should feel faster."}, false, []string{lacksWhat}},
		{Task{Description: "Refactor the loader in config/load.go"}, false, []string{lacksDone}},
		{Task{Description: "Refactor the loader in config/load.go", Acceptance: "Tests pass"}, false, nil},
		{Task{Description: "Change `maxRetries` in retry.go from 3 to 5."}, false, nil},
		{Task{Description: "Read today's calendar and send me the first three events."}, false, nil},
		{Task{Description: enriched}, true, nil},
		{Task{Description: strings.Replace(enriched, "40,52", "40-52", 1)}, true, []string{"locations in Acme form, like f.go:123,125 or f.go:/name/"}},
		{Task{Description: enriched + " Figure out the rest."}, true, []string{"enough detail to finish without exploring the code"}},
	} {
		if got := Assess(test.task, test.strict).Missing; !slices.Equal(got, test.missing) {
			t.Errorf("%+v: missing %q, want %q", test.task, got, test.missing)
		}
	}
	if got := Assess(Task{Description: "fix it"}, true).Missing; len(got) != 6 {
		t.Errorf("a strict check asks six questions, got %q", got)
	}
}

func TestLint(t *testing.T) {
	long := strings.Repeat("x", 151)
	for rule, texts := range map[int]struct{ warn, quiet []string }{
		1:  {[]string{"main.GO", "a file"}, []string{"a.go", "a.py", "a.ts", "a.js", "a.rs", "/cmd/", "/internal/", "/src/", "/pkg/"}},
		2:  {[]string{"Func x", "a/bcd/e", "a/bc de/f"}, []string{"f()", "func x", "Line x", "f:line", "L12", "f:1", "#4", "a/bcde/f"}},
		3:  {[]string{long[:79]}, []string{long[:80]}},
		4:  {[]string{"done"}, []string{"Should", "returns", "displays", "must", "assert", "verify", "accept", "expect"}},
		5:  {[]string{"f.go:123-125"}, []string{"f.go:123,125", "f.go:123-x", "123-125"}},
		6:  {[]string{" Need to x", "needs to x", "should x", "we need", "we want", "we should", "The x", "this x", "looking at", "looking into"}, []string{"Then x", "Add the x"}},
		7:  {[]string{"somehow", "x maybe y", "probably x", "try to x", "x a bit y", "x etc.", "x etc, y", "and so on", "x stuff", "some kind of", "whatever", "sort of x", "kind of x"}, []string{"maybe y", "stuff"}},
		8:  {[]string{"alone"}, []string{"following x", "pattern from", "same as x", "similar to x", "like in x", "mirrors x", "as in x", "modeled on", "See x", "cf."}},
		9:  {[]string{"I need", "i want", "i think", "I'll x", "i will x", "i should", "we need", "we want", "we should", "we'll x", "we will x"}, []string{"needs"}},
		10: {[]string{"Fix this", "fix it", "update this", "make it work", "clean this up", "refactor this", "look at this", "deal with this", "handle this"}, []string{"fix a.go"}},
		11: {[]string{"a.go"}, []string{"`a.go`", "no path"}},
		12: {[]string{long, long + " bd- x"}, []string{long[:150], long + " http://x", long + " https://x", long + " bd-a", long + " BD-1"}},
	} {
		for _, text := range slices.Concat(texts.warn, texts.quiet) {
			warned := slices.ContainsFunc(Lint(Task{Description: text}), func(w Warning) bool { return w.Rule == rule })
			if warned != slices.Contains(texts.warn, text) {
				t.Errorf("rule %d on %q: warned = %v", rule, text, warned)
			}
		}
	}
	for _, task := range []Task{{Description: enriched}, {Title: "x"}, {Title: "Idea: x", Description: "fix it"}} {
		if got := Lint(task); len(got) > 0 {
			t.Errorf("%+v: got %v", task, got)
		}
	}
}

func TestLabels(t *testing.T) {
	labels := []string{"bug", "capability:huge", "capability:high", "capability:low"}
	if level, found := Labelled(labels); level != High || !found {
		t.Errorf("got %s, %v; want the first valid label", level, found)
	}
	if level, found := Labelled(labels[:2]); level != Standard || found {
		t.Errorf("got %s, %v; want the default", level, found)
	}
	if got := Low.Rivals(labels); !slices.Equal(got, labels[1:3]) {
		t.Errorf("rivals are %q", got)
	}
}

func TestPick(t *testing.T) {
	for models, want := range map[string]string{"a": "aaa", "a b": "aab", "a b c": "abc", "a b c d": "abd"} {
		list := strings.Fields(models)
		if got := Low.Pick(list) + Standard.Pick(list) + High.Pick(list); got != want {
			t.Errorf("%s: got %s, want %s", models, got, want)
		}
	}
}

func TestJobsAreRatedByWhatTheAgentDoes(t *testing.T) {
	const houseRules = "Keep it to one message. Never analyse or rewrite the figures. Use the shop channel. "
	for prompt, want := range map[string]Level{
		strings.Repeat(houseRules, 20) + "Run `python3 till.py` and send the output.": Low,
		"Remind me to ring the dairy.":                                                                     Low,
		"Check whether the freezer log shows a fault today.":                                               Low,
		"Research what flour costs at other mills this week, and recommend one.":                           Standard,
		"Run `python3 till.py`. Analyse the week, identify trends, compare them and recommend new prices.": Standard,
		"Every night, keep the threat model current and do a security audit of the till.":                  High,
	} {
		if got := AssessJob(prompt); got.Difficulty != want || !got.Passed() || !ReadsAsJob(prompt) {
			t.Errorf("%.60q: got %+v, want %s", prompt, got, want)
		}
	}
	if ReadsAsJob("Add a flag that sends the daily report to Slack.") {
		t.Error("a task about code is taken for a job")
	}
}
