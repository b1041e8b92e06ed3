package monitor

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// checkAddress refuses to show the jobs to other machines without a token.
func checkAddress(text, tokenEnv string) (address *net.TCPAddr, token string, err error) {
	if address, err = net.ResolveTCPAddr("tcp", text); err != nil {
		return nil, "", fmt.Errorf("cannot listen on %q: %w; write it like 127.0.0.1:9464", text, err)
	}
	if token = strings.TrimSpace(os.Getenv(tokenEnv)); token == "" && !address.IP.IsLoopback() {
		return nil, "", fmt.Errorf("%s is not a loopback address, so it needs a token; put one in the environment variable %s", text, tokenEnv)
	}
	return address, token, nil
}

// guard stops a web page that points its own name at this machine. Such a page
// cannot know the token; where there is none, its name in the Host header gives it away.
func guard(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		switch {
		case token == "" && !isLocalHost(r.Host):
			http.Error(w, "Without a token, sweepd answers only to localhost or a loopback address.", http.StatusForbidden)
		case token != "" && !carries(r, token):
			w.Header().Set("WWW-Authenticate", `Basic realm="sweepd: give the token as the password"`)
			http.Error(w, "Send the token as a bearer token, or as the password.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLocalHost(header string) bool {
	name := (&url.URL{Host: header}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// carries also takes the token as a password, which is all that a browser can send.
func carries(r *http.Request, token string) bool {
	_, given, _ := r.BasicAuth()
	if scheme, value, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = value
	}
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
