package alert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// statusError is a server's refusal. Its body is left out, since servers echo the URL.
type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.code, http.StatusText(e.code))
}

func (e *statusError) rejectsAddress() bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone}, e.code)
}

// request's errors never hold the URL, which is a credential.
func request(ctx context.Context, method, address string, header http.Header, body io.Reader) error {
	req, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return withoutAddress(err)
	}
	req.Header = header
	req.Header.Set("User-Agent", "sweepd")
	// A redirect would turn the POST into a GET, and the alert would be lost with a 200.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(req)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return &statusError{response.StatusCode, time.Duration(seconds) * time.Second}
}

func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New(failed.Err)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
