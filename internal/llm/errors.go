package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/sweepd/sweepd/config"
)

var (
	errRefused   = errors.New("the model refused to answer")
	errTruncated = errors.New("the reply was cut off at the token limit")
)

// credential is an API key and the variable that it came from.
type credential struct{ variable, key string }

// findCredential insists on a key only for a vendor's own service: local servers need none.
func findCredential(cfg config.Model, usualVariable string) (credential, error) {
	variable := cmp.Or(cfg.APIKeyEnv, usualVariable)
	found := credential{variable, strings.TrimSpace(os.Getenv(variable))}
	if found.key == "" && cfg.BaseURL == "" && usualVariable != "" {
		return found, fmt.Errorf("the environment variable %s holds no API key", variable)
	}
	return found, nil
}

// statusError describes a failed request in the server's own words.
func (c credential) statusError(status int, body string) error {
	message := errorMessage(body)
	if c.key != "" {
		message = strings.ReplaceAll(message, c.key, "***")
	}
	if status == http.StatusUnauthorized && c.variable != "" {
		message += " (the key is read from " + c.variable + ")"
	}
	return errors.New(strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", status, oneLine(message)), ": "))
}

// errorMessage reads {"error": {"message": …}}, {"error": …} or {"message": …}.
func errorMessage(body string) string {
	var envelope struct {
		Error   json.RawMessage `json:"error"`
		Message string          `json:"message"`
	}
	var text string
	switch {
	case json.Unmarshal([]byte(body), &text) == nil:
		return text
	case json.Unmarshal([]byte(body), &envelope) != nil:
		return body
	case envelope.Error != nil:
		return errorMessage(string(envelope.Error))
	}
	return cmp.Or(envelope.Message, body)
}

// transportError leaves out the URL, which may hold a credential.
func transportError(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return errors.New("unusable response: " + oneLine(err.Error()))
}

func unfinished(reason string) error {
	return fmt.Errorf("the reply did not finish normally (stop reason %q)", oneLine(reason))
}
