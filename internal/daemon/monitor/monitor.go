// Package monitor serves the daemon's state over HTTP. Nothing can be changed through it.
package monitor

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/reports"
)

// State is the daemon at one moment.
type State struct {
	// View holds the newest report. It is nil before the first.
	View *reports.View
	// Problems say why the report cannot be relied on. There are none while the daemon is healthy.
	Problems []string
	// ConfigError says why the configuration on disk was rejected.
	ConfigError     string
	FailingChannels []string

	LastSuccess       time.Time
	Took              time.Duration
	Succeeded, Failed int
	OpenCards         int
}

// Options say where to listen and what to serve.
type Options struct {
	Address string
	// TokenEnv names the environment variable that holds the token.
	TokenEnv string
	Version  string
	// State is called for each request, and must not wait for a sweep.
	State func() State
	Log   *zap.Logger
}

// Listen serves until the result is closed.
func Listen(options Options) (io.Closer, error) {
	address, token, err := checkAddress(options.Address, options.TokenEnv)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	server := &http.Server{
		Handler: guard(token, routes(options)), ErrorLog: zap.NewStdLog(options.Log),
		ReadTimeout: 10 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 16 << 10,
	}
	options.Log.Info("listening", zap.Stringer("address", listener.Addr()), zap.Bool("token", token != ""))
	go server.Serve(listener) //nolint:errcheck // it always ends with an error, on Close
	return server, nil
}

func routes(options Options) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { writePage(w, r, options.State()) })
	mux.HandleFunc("GET /report.json", func(w http.ResponseWriter, _ *http.Request) {
		view := options.State().View
		if view == nil {
			http.Error(w, "There is no report yet. /healthz says why.", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = reports.WriteJSON(w, view.Report) // the client has gone
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { writeHealth(w, options.State()) })
	mux.Handle("GET /metrics", metricsHandler(options))
	return mux
}

// writePage answers 304 to a page that is still true. Its next runs follow the clock, a large page's less closely.
func writePage(w http.ResponseWriter, r *http.Request, state State) {
	view, status := reports.View{Report: &reports.Report{}, Plan: &reports.Plan{}}, http.StatusServiceUnavailable
	if state.View != nil {
		view, status = *state.View, http.StatusOK
	}
	view.Now, view.Notices, view.Unreliable = time.Now(), slices.Concat(state.Problems, state.Warnings()), len(state.Problems) > 0
	grain := time.Duration(1+len(view.Report.Items)/2000) * time.Minute
	sum := sha256.Sum256(fmt.Append(nil, view.Report.StartedAt, view.Notices, view.Now.Truncate(grain).Unix()))
	view.Revision = fmt.Sprintf("%x", sum[:8])
	tag := `"` + view.Revision + `"`
	if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = reports.WriteHTML(w, &view) // the client has gone
}

// Warnings say what is wrong besides the problems. Sweeps go on regardless.
func (s State) Warnings() (warnings []string) {
	if s.ConfigError != "" {
		warnings = append(warnings, "the configuration was rejected, and the last good one is in force: "+s.ConfigError)
	}
	for _, name := range s.FailingChannels {
		warnings = append(warnings, "alerts to the "+name+" are failing")
	}
	return warnings
}

func writeHealth(w http.ResponseWriter, state State) {
	w.Header().Set("Content-Type", "application/json")
	if len(state.Problems) > 0 {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = reports.WriteJSON(w, struct { // the client has gone
		Healthy     bool      `json:"healthy"`
		LastSuccess time.Time `json:"last_success,omitzero"`
		Problems    []string  `json:"problems"`
		Warnings    []string  `json:"warnings"`
	}{len(state.Problems) == 0, state.LastSuccess.UTC().Truncate(time.Second), state.Problems, state.Warnings()})
}
