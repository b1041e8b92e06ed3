package monitor

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

func TestAccess(t *testing.T) {
	state := State{View: &reports.View{Report: &reports.Report{}, Plan: &reports.Plan{}}}
	handler := routes(Options{State: func() State { return state }})
	for _, c := range []struct {
		token, method, url, authorization string
		want                              int
	}{
		{"", "GET", "http://127.0.0.1:9464/", "", 200},
		{"", "GET", "http://localhost/metrics", "", 200},
		{"", "HEAD", "http://[::1]:9464/healthz", "", 200},
		{"", "GET", "http://other.example/report.json", "", 403},
		{"", "GET", "http://localhost.example:9464/", "", 403},
		{"", "POST", "http://localhost/", "", 405},
		{"", "GET", "http://localhost/reports/latest.json", "", 404},
		{"word", "GET", "http://localhost/healthz", "", 401},
		{"word", "GET", "http://box.example/", "Bearer other", 401},
		{"word", "GET", "http://box.example/", "Bearer word", 200},
		{"word", "GET", "http://box.example/", "Basic bWU6d29yZA==", 200},
	} {
		request, response := httptest.NewRequest(c.method, c.url, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", c.authorization)
		if guard(c.token, handler).ServeHTTP(response, request); response.Code != c.want {
			t.Errorf("%+v: got %d", c, response.Code)
		}
	}
}

func TestBeforeTheFirstReport(t *testing.T) {
	handler := routes(Options{State: func() State { return State{Problems: []string{"starting"}} }})
	for path, want := range map[string]int{"/": 503, "/report.json": 503, "/healthz": 503, "/metrics": 200} {
		response := httptest.NewRecorder()
		if handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil)); response.Code != want {
			t.Errorf("%s: got %d, want %d", path, response.Code, want)
		}
	}
}
