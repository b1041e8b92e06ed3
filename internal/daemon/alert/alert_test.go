package alert

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sweepd/sweepd/reports"
)

func TestLedgerTellsEachChangeOnce(t *testing.T) {
	stateDir := t.TempDir()
	for _, step := range []struct {
		name              string
		open              reports.Severity
		incomplete        bool
		least             reports.Severity
		appeared, cleared int
	}{
		{"below the threshold", reports.Info, false, reports.Warning, 0, 0},
		{"appears", reports.Warning, false, reports.Warning, 1, 0},
		{"stays", reports.Warning, false, reports.Warning, 0, 0},
		{"worsens", reports.Error, false, reports.Warning, 1, 0},
		{"unseen in an incomplete sweep", "", true, reports.Warning, 0, 0},
		{"milder in an incomplete sweep", reports.Warning, true, reports.Warning, 0, 0},
		{"seen again", reports.Error, false, reports.Warning, 0, 0},
		{"clears", "", false, reports.Warning, 0, 1},
		{"returns", reports.Warning, false, reports.Warning, 1, 0},
		{"the threshold is raised", reports.Warning, false, reports.Error, 0, 0},
	} {
		report := &reports.Report{Complete: !step.incomplete}
		if step.open != "" {
			report.Findings = []reports.Finding{{Fingerprint: "f", Severity: step.open}}
		}
		l, err := loadLedger(stateDir, "webhook", "here")
		if err != nil {
			t.Fatal(err)
		}
		appeared, cleared, announced := l.compare(report, step.least)
		if len(appeared) != step.appeared || len(cleared) != step.cleared {
			t.Errorf("%s: %d new and %d cleared", step.name, len(appeared), len(cleared))
		}
		if err := l.record(stateDir, announced); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLedgerReplacesADamagedFileButNotANewerOne(t *testing.T) {
	for content, wantKept := range map[string]bool{`{"schema_version": 2, "announced": 7}`: true, `{"schema_ver`: false} {
		path := filepath.Join(t.TempDir(), "alerts-webhook.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		l, err := loadLedger(filepath.Dir(path), "webhook", "here")
		if err == nil {
			t.Errorf("%s was accepted", content)
		}
		if err := l.record(filepath.Dir(path), []finding{{Fingerprint: "f"}}); err != nil {
			t.Fatal(err)
		}
		if after, _ := os.ReadFile(path); (string(after) == content) != wantKept {
			t.Errorf("%s became %s", content, after)
		}
	}
}

func TestChatMessagesAreShortAndInert(t *testing.T) {
	var findings []finding
	for i := range 5000 {
		findings = append(findings, finding{Severity: reports.Error, Item: fmt.Sprint("job", i), Message: "@everyone <!channel> <@U1> ``` [a](b)\x1b\n&lt;"})
	}
	m := newMessage(&reports.Report{Complete: true}, findings, nil)
	for format, marker := range map[string]string{"slack": `"mrkdwn": false`, "discord": `"parse": []`, "ntfy": "error: job0", "json": `"item": "job4999"`} {
		bodies := make(chan []byte, 1)
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			bodies <- body
		}))
		if err := (webhook{server.URL, format}).send(t.Context(), m); err != nil {
			t.Fatal(err)
		}
		server.Close()
		body := <-bodies
		shown := string(body)
		if fields := (struct{ Text, Content string }{}); json.Unmarshal(body, &fields) == nil {
			shown = fields.Text + fields.Content
		}
		if !strings.Contains(string(body), marker) || !strings.Contains(shown, "more; see sweepd status") || utf8.RuneCountInString(shown) > 2000 {
			t.Errorf("%s: %s", format, shown)
		}
		for _, active := range []string{"@", "<", "\x1b", " ```", "]("} {
			if strings.Contains(shown, active) {
				t.Errorf("%s shows %q: %s", format, active, shown)
			}
		}
	}
}

func TestFormatGoesByHost(t *testing.T) {
	for host, want := range map[string]string{"hooks.slack.com": "slack", "Discord.com": "discord", "ntfy.sh": "ntfy", "notslack.com": "json"} {
		if got := formatFor(host); got != want {
			t.Errorf("%s: %s, want %s", host, got, want)
		}
	}
}

func TestFailuresLeaveOutTheURL(t *testing.T) {
	m := newMessage(&reports.Report{}, nil, nil)
	server := httptest.NewServer(http.RedirectHandler("/private", http.StatusFound))
	hook := webhook{server.URL + "/private", "json"}
	redirected := hook.send(t.Context(), m)
	server.Close()
	for want, err := range map[string]error{
		"302":                          redirected,
		"refused":                      hook.send(t.Context(), m),
		"status 3: cannot reach [URL]": command{"sh", "-c", `echo "cannot reach $0" >&2; exit 3`, hook.url}.send(t.Context(), m),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestJobsComeFirstAndTheRestIsCounted(t *testing.T) {
	report := &reports.Report{
		Complete: true, Items: []reports.Item{{ID: "idle", Kind: "skill"}, {ID: "night", Kind: "job"}},
		Findings: []reports.Finding{
			{Fingerprint: "a", Rule: "skill/description", Severity: reports.Error, Item: "idle", Involved: []int{0}},
			{Fingerprint: "b", Rule: "skill/description", Severity: reports.Error, Item: "idle", Involved: []int{0}},
			{Fingerprint: "c", Rule: "run/empty", Severity: reports.Warning, Item: "night", Involved: []int{1}, Unattended: true},
		},
	}
	appeared, cleared, _ := new(ledger).compare(report, reports.Warning)
	m := newMessage(report, appeared, cleared)
	lines := strings.Split(m.Text, "\n")
	if !strings.HasPrefix(lines[0], "warning: night") || lines[1] != "new: 2 on no job's path [skill/description]" || len(m.New) != 3 || m.New[0].Item != "night" {
		t.Errorf("%+v", m)
	}
}

func TestOnlyRejectionsInARowEndTheTries(t *testing.T) {
	own := &destination{mostRejections: webhook{format: "json"}.mostRejections()}
	var retry backoff
	for _, code := range []int{http.StatusNotFound, http.StatusBadGateway, http.StatusTooManyRequests} {
		for range 9 {
			if retry.fail(&statusError{code: code}); retry.hasGivenUp(own) {
				t.Fatalf("gave up at a %d", code)
			}
		}
	}
	for range 10 {
		retry.fail(&statusError{code: http.StatusNotFound})
	}
	if !retry.hasGivenUp(own) {
		t.Error("it is still trying")
	}
}
