package alert

import (
	"bytes"
	"context"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/reports"
)

type webhook struct{ url, format string }

func formatFor(host string) string {
	isUnder := func(domain string) bool { return strings.HasSuffix("."+strings.ToLower(host), "."+domain) }
	switch {
	case isUnder("slack.com"):
		return "slack"
	case isUnder("discord.com"), isUnder("discordapp.com"):
		return "discord"
	case isUnder("ntfy.sh"):
		return "ntfy"
	}
	return "json"
}

type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

type discordMessage struct {
	Content string `json:"content"`
	// An empty list allows no mention at all.
	AllowedMentions struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
}

func (w webhook) send(ctx context.Context, m *message) error {
	var payload any = m
	address := w.url
	switch w.format {
	case "ntfy":
		return request(ctx, http.MethodPost, w.url, ntfyHeader(m), strings.NewReader(m.Text))
	case "slack":
		payload = slackMessage{Text: strings.ReplaceAll(m.Title+"\n"+m.Text, "&", "&amp;")}
	case "discord":
		address = withConfirmation(address)
		payload = discordMessage{Content: m.Title + "\n```\n" + m.Text + "\n```"}
	}
	var body bytes.Buffer
	if err := reports.WriteJSON(&body, payload); err != nil {
		return err
	}
	return request(ctx, http.MethodPost, address, http.Header{"Content-Type": {"application/json"}}, &body)
}

// withConfirmation has Discord answer once the message is saved. Otherwise it reports success for one that it drops.
func withConfirmation(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	query := parsed.Query()
	query.Set("wait", "true")
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

// mostRejections is how often in a row the address may be rejected before sweepd gives it up. The chat services reject
// only a webhook that is gone for good, and Discord bans those who keep trying. A server of one's own may be restarting.
func (w webhook) mostRejections() int {
	if w.format == "discord" || w.format == "slack" {
		return 1
	}
	return 10
}

func ntfyHeader(m *message) http.Header {
	priority, tag := "default", "warning"
	if len(m.New) == 0 {
		priority, tag = "low", "white_check_mark"
	} else if slices.ContainsFunc(m.New, func(f finding) bool { return f.Severity == reports.Error }) {
		priority = "high"
	}
	return http.Header{
		"Content-Type": {"text/plain; charset=utf-8"}, "Title": {mime.BEncoding.Encode("UTF-8", m.Title)}, "Priority": {priority}, "Tags": {tag},
	}
}
