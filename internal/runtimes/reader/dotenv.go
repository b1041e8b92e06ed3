package reader

import (
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/words"
)

// Env says which variables are set, and which of them to a word such as "1" or "true". It keeps no value, since most are secrets.
type Env map[string]bool

// DotEnv reads a file of NAME=value lines. One that is missing sets nothing.
func (r *Reading) DotEnv(path string) Env {
	env := Env{}
	if file, err := r.Files.Read(path, files.MaxMarkdown); err == nil {
		for line := range file.Lines() {
			name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line.Content), "export "), "=")
			env.Set(strings.TrimSpace(name), strings.Trim(value, " \t\"'"))
		}
	}
	return env
}

// Set records a variable, unless its value is empty.
func (e Env) Set(name, value string) {
	if value != "" && !strings.HasPrefix(name, "#") {
		e[strings.Clone(name)] = words.Listed("1 true yes on", strings.ToLower(value))
	}
}

// Has reports whether a variable is set.
func (e Env) Has(name string) bool {
	_, ok := e[name]
	return ok
}

// IsOn reports whether a variable is set to a word for yes.
func (e Env) IsOn(name string) bool { return e[name] }

// HasAny reports whether some variable's name starts and ends so.
func (e Env) HasAny(prefix, suffix string) bool {
	for name := range e {
		if strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}
