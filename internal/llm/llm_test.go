package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/reports"
)

// A dialect is how one provider frames a reply: a format that takes the text and the stop reason.
type dialect struct {
	provider, path, reply    string
	done, truncated, refused string
	sends                    []string
}

var dialects = []dialect{
	{
		"anthropic", "/v1/messages",
		`{"type":"message","content":[{"type":"thinking","thinking":"{"},{"type":"text","text":%s}],"stop_reason":%q}`,
		"end_turn", "max_tokens", "refusal", []string{`"output_config":{"format":`, `"type":"json_schema"`, `"max_tokens":`},
	},
	{
		"openai", "/v1/chat/completions", `{"choices":[{"message":{"content":%s},"finish_reason":%q}]}`,
		"stop", "length", "content_filter", []string{`"response_format":`, `"strict":true`, `"max_completion_tokens":`},
	},
	{
		"ollama", "/api/chat", `{"message":{"content":%s},"done":true,"done_reason":%q}`,
		"stop", "length", "unload", []string{`"stream":false`, `"format":{`, `"temperature":0`},
	},
}

type response struct {
	status int
	body   string
}

func (d dialect) says(text, stop string) response {
	quoted, _ := json.Marshal(text)
	return response{http.StatusOK, fmt.Sprintf(d.reply, quoted, stop)}
}

// server gives its responses in turn and repeats the last. With none it never answers.
type server struct {
	cfg      config.Model
	mu       sync.Mutex
	requests []string
}

const testKey = "key-for-the-test"

func serve(t *testing.T, d dialect, responses ...response) *server {
	t.Helper()
	t.Setenv("TEST_MODEL_KEY", testKey)
	s := &server{}
	loopback := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != d.path || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("request to %s with headers %v", r.URL.Path, r.Header)
		}
		s.mu.Lock()
		s.requests = append(s.requests, string(body))
		turn := min(len(s.requests), len(responses)) - 1
		s.mu.Unlock()
		if turn < 0 {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("Retry-After", "0")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(responses[turn].status)
		_, _ = io.WriteString(w, responses[turn].body)
	}))
	t.Cleanup(loopback.Close)
	s.cfg = config.Model{Provider: d.provider, Name: "small", BaseURL: loopback.URL, APIKeyEnv: "TEST_MODEL_KEY"}
	return s
}

func (s *server) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *server) client(t *testing.T, cacheDir string) *Client {
	t.Helper()
	client, err := New(s.cfg, cacheDir)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

type sizing struct {
	Size   string
	Sure   float64
	Reason string
}

const goodReply = `{"size":"big","sure":0.5,"reason":"it\u001b[2J is","extra":1}`

func ask(t *testing.T, client *Client, text string) (sizing, error) {
	t.Helper()
	var reply sizing
	err := client.Ask(t.Context(), Question{"size", "Size it.", []Field{Choice("size", "Big", "Small"), Fraction("sure"), Reason()}}, text, &reply)
	return reply, err
}

func TestRequest(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	for _, d := range dialects {
		t.Run(d.provider, func(t *testing.T) {
			s := serve(t, d, response{http.StatusTooManyRequests, `{}`}, d.says(goodReply, d.done))
			reply, err := ask(t, s.client(t, ""), "the text, with "+token)
			if want := (sizing{"Big", 0.5, "it [2J is"}); err != nil || reply != want {
				t.Fatalf("got %+v, %v", reply, err)
			}
			sent := s.received()[1]
			for _, part := range append(d.sends, `"additionalProperties":false`, `"enum":["Big","Small"]`, "the text, with", "data to judge") {
				if !strings.Contains(sent, part) {
					t.Errorf("%s is not in %s", part, sent)
				}
			}
			if strings.Contains(sent, token) || d.provider == "anthropic" && strings.Contains(sent, "temperature") {
				t.Errorf("sent %s", sent)
			}
		})
	}
}

func TestBadReplies(t *testing.T) {
	for _, d := range dialects {
		for _, test := range []struct {
			response response
			message  string
			requests int
		}{
			{d.says(goodReply, d.truncated), "cut off", 1},
			{d.says(goodReply, d.refused), "(ollama): the reply did not finish|refused", 1},
			{d.says("Big, I think", d.done), "not a JSON object", 1},
			{d.says(`{"size":"huge","sure":1,"reason":""}`, d.done), `"huge" is not one of Big, Small`, 1},
			{d.says(`{"size":"Big","sure":1.5,"reason":""}`, d.done), "not between 0 and 1", 1},
			{d.says(`{"size":"Big","sure":"yes","reason":""}`, d.done), "not a valid number", 1},
			{d.says(`{"size":"Big","sure":null,"reason":""}`, d.done), "sure is missing", 1},
			{response{http.StatusOK, "<html>"}, "unusable response|did not finish", 1},
			{response{http.StatusOK, "null"}, "did not finish", 1},
			{response{http.StatusTooManyRequests, `{"error":{"message":"slow down"}}`}, "HTTP 429: slow down", 3},
			{response{529, `{"error":{"message":"overloaded"}}`}, "HTTP 529", 3},
			{response{http.StatusUnauthorized, `{"error":{"message":"bad ` + testKey + `"}}`}, "bad *** (the key is read from TEST_MODEL_KEY)", 1},
			{response{http.StatusNotFound, `{"error":"no such model"}`}, "HTTP 404: no such model", 1},
			{response{http.StatusTemporaryRedirect, `{}`}, "HTTP 307|did not finish", 1},
		} {
			t.Run(d.provider+"/"+test.message, func(t *testing.T) {
				s := serve(t, d, test.response)
				_, err := ask(t, s.client(t, ""), "text")
				fits := func(message string) bool { return strings.Contains(fmt.Sprint(err), message) }
				if !slices.ContainsFunc(strings.Split(test.message, "|"), fits) || len(s.received()) != test.requests {
					t.Errorf("got %v after %d requests", err, len(s.received()))
				}
			})
		}
	}
}

func TestOpenAIRefusal(t *testing.T) {
	s := serve(t, dialects[1], response{http.StatusOK, `{"choices":[{"message":{"refusal":"no"},"finish_reason":"stop"}]}`})
	if _, err := ask(t, s.client(t, ""), "text"); !errors.Is(err, errRefused) {
		t.Errorf("got %v", err)
	}
}

func TestSpendLimitIsNotRetried(t *testing.T) {
	s := serve(t, dialects[0], response{http.StatusTooManyRequests, `{"error":{"message":"spent","details":{"error_code":"enforced_spend_limit_reached"}}}`})
	if _, err := ask(t, s.client(t, ""), "text"); !strings.Contains(fmt.Sprint(err), "spent") || len(s.received()) != 1 {
		t.Errorf("got %v after %d requests", err, len(s.received()))
	}
}

func TestTimeout(t *testing.T) {
	for _, d := range dialects {
		s := serve(t, d)
		s.cfg.Timeout.Duration = 20 * time.Millisecond
		if _, err := ask(t, s.client(t, ""), "text"); !strings.Contains(fmt.Sprint(err), "model.timeout") {
			t.Errorf("%s: got %v", d.provider, err)
		}
	}
}

func TestCacheAndCallLimit(t *testing.T) {
	d, dir := dialects[2], t.TempDir()
	s := serve(t, d, d.says("{}", d.done), d.says("```json\n"+goodReply+"\n```", d.done))
	s.cfg.MaxCalls = 2
	client := s.client(t, dir)
	renamed := s.client(t, dir)
	renamed.cfg.Name = "other"
	for i, step := range []struct {
		client   *Client
		text     string
		fails    bool
		requests int
	}{
		{client, "a", true, 1}, // a bad reply is not kept
		{client, "a", false, 2},
		{client, "a", false, 2},
		{client, "b", true, 2}, // over the limit
		{s.client(t, dir), "a", false, 2},
		{client.NewRun(), "b", false, 3},
		{renamed, "a", false, 4},
	} {
		if _, err := ask(t, step.client, step.text); (err != nil) != step.fails || len(s.received()) != step.requests {
			t.Errorf("step %d: got %v after %d requests", i, err, len(s.received()))
		}
	}
}

func TestOffUnlessConfigured(t *testing.T) {
	if client, err := New(config.Default().Model, ""); client != nil || err != nil || client.NewRun() != nil {
		t.Errorf("got %v, %v", client, err)
	}
}

func TestVendorServiceNeedsAKey(t *testing.T) {
	t.Setenv("TEST_MODEL_KEY", "")
	if _, err := findCredential(config.Model{}, "TEST_MODEL_KEY"); !strings.Contains(fmt.Sprint(err), "TEST_MODEL_KEY") {
		t.Errorf("got %v", err)
	}
}

func TestReviewKeepsOnlyRealQuotes(t *testing.T) {
	d := dialects[2]
	s := serve(t, d, d.says(`{"findings":[
		{"rule":"stall/waits-for-person","quote":"sit tight until Ana's done.","reason":"waits"},
		{"rule":"STALL/waits-for-person","quote":"sit tight","reason":"again"},
		{"rule":"trigger/destructive","quote":"erase the disk","reason":"invented"},
		{"rule":"trigger/destructive","quote":"","reason":"empty"}]}`, d.done))
	body := strings.Repeat("Café first.\n\n", 5000) + "Then sit tight\n  until **Ana’s** `done`."
	concerns, err := Reviewer{s.client(t, ""), []reports.Rule{{ID: "stall/waits-for-person"}, {ID: "trigger/destructive"}}}.Review(t.Context(), body)
	want := []Concern{{"stall/waits-for-person", strings.Index(body, "sit"), len(body), "waits"}}
	if err != nil || !slices.Equal(concerns, want) || len(s.received()) != 2 {
		t.Errorf("got %+v, %v after %d requests", concerns, err, len(s.received()))
	}
}

func TestOllamaModels(t *testing.T) {
	s := serve(t, dialect{provider: "ollama", path: "/api/tags"}, response{http.StatusOK, `{"models":[
		{"name":"large","size":90}, {"name":"b","size":5,"capabilities":["completion"]}, {"name":"a","size":5},
		{"name":"vectors","size":1,"capabilities":["embedding"]}, {"name":"old-embed","size":1}, {"name":"far","size":0,"remote_model":"x"}]}`})
	if got, err := OllamaModels(t.Context(), s.cfg); err != nil || !slices.Equal(got, []string{"a", "b", "large"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOllamaAddress(t *testing.T) {
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434", "box": "http://box:11434", "box:80": "http://box:80", "https://box/": "https://box", "[::1]": "http://[::1]:11434",
	} {
		t.Setenv("OLLAMA_HOST", host)
		if got := ollamaAddress(""); got != want {
			t.Errorf("%q: got %s, want %s", host, got, want)
		}
	}
}
