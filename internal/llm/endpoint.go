package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"
)

const (
	maxResponseBytes = 4 << 20
	mostAttempts     = 3
	firstPause       = 500 * time.Millisecond
)

// httpClient follows no redirect, so text and key go only where the configuration says.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// endpoint is one route of a provider's JSON API.
type endpoint struct {
	method, base, path string
	auth               credential
	header             http.Header
}

// outcome is what one attempt came to. Its status is zero if the server gave none.
type outcome struct {
	status int
	header http.Header
	body   []byte
	err    error
}

// call sends body, unless it is nil, and decodes the answer into reply. A busy or failing server is tried again.
func (e endpoint) call(ctx context.Context, body, reply any) (err error) {
	var payload []byte
	if body != nil {
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	last := e.attempt(ctx, payload)
	for attempts := 1; attempts < mostAttempts && last.mayPass(); attempts++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(last.pause(attempts)):
		}
		last = e.attempt(ctx, payload)
	}
	switch {
	case last.err != nil:
		return transportError(last.err)
	case last.status/100 != 2:
		return e.auth.statusError(last.status, string(last.body))
	}
	if err := json.Unmarshal(last.body, reply); err != nil {
		return transportError(err)
	}
	return nil
}

func (e endpoint) attempt(ctx context.Context, payload []byte) outcome {
	address, err := url.JoinPath(e.base, e.path)
	if err != nil {
		return outcome{err: err}
	}
	req, err := http.NewRequestWithContext(ctx, e.method, address, bytes.NewReader(payload))
	if err != nil {
		return outcome{err: err}
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"sweepd"}}
	maps.Copy(req.Header, e.header)
	if e.auth.key != "" {
		req.Header.Set("Authorization", "Bearer "+e.auth.key)
	}
	response, err := httpClient.Do(req)
	if err != nil {
		return outcome{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponseBytes))
	return outcome{response.StatusCode, response.Header, body, err}
}

// mayPass reports a failure that waiting can cure.
func (o outcome) mayPass() bool {
	if o.header.Get("X-Should-Retry") == "false" {
		return false
	}
	if o.err != nil {
		return !errors.As(o.err, new(*http.MaxBytesError))
	}
	switch o.status {
	case http.StatusRequestTimeout, http.StatusConflict:
		return true
	case http.StatusTooManyRequests:
		return !bytes.Contains(o.body, []byte("enforced_spend_limit_reached"))
	}
	return o.status >= http.StatusInternalServerError
}

// pause is as long as the server asks for, or else doubles with each attempt.
func (o outcome) pause(attempts int) time.Duration {
	for _, asked := range []string{o.header.Get("Retry-After-Ms") + "ms", o.header.Get("Retry-After") + "s"} {
		if pause, err := time.ParseDuration(asked); err == nil {
			return pause
		}
	}
	return firstPause << (attempts - 1)
}
