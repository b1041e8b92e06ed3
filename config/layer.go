package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweepd/sweepd/internal/text/source"
)

// origin says who chose a configuration file.
type origin int

const (
	// trusted is a file that the user named or keeps in their own folder.
	trusted origin = iota
	// found is a file that merely lies in a root, which may be a stranger's repository.
	found
)

const maxFileSize = 1 << 20

// layer is one configuration file.
type layer struct{ path, text string }

func readLayer(path string) (layer, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR) || isAbsent(err):
		return layer{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return layer{}, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return layer{}, fmt.Errorf("%s: a configuration must be a regular file of at most 1 MiB", path)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return layer{}, err
	}
	file, err := source.Decode(raw)
	if err != nil {
		return layer{}, fmt.Errorf("%s: %w", path, err)
	}
	return layer{path, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text)}, nil
}

func (l layer) decode(into *Config) error {
	err := toml.NewDecoder(strings.NewReader(l.text)).DisallowUnknownFields().Decode(into)
	var unknown *toml.StrictMissingError
	var syntax *toml.DecodeError
	var duration durationError
	switch {
	case into.Version > Version:
		return fmt.Errorf("%s: version %d is from a newer sweepd; this one reads version %d", l.path, into.Version, Version)
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown key %q", l.path, line, strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &syntax):
		line, column := syntax.Position()
		return fmt.Errorf("%s:%d:%d: %s", l.path, line, column, plainly(syntax))
	case errors.As(err, &duration):
		for i, line := range strings.Split(l.text, "\n") {
			if key, value, _ := strings.Cut(line, "="); strings.HasPrefix(strings.TrimSpace(value)+" ", duration.text+" ") {
				return fmt.Errorf("%s:%d: %s: %w", l.path, i+1, strings.TrimSpace(key), err)
			}
		}
		fallthrough
	case err != nil:
		return fmt.Errorf("%s: %w", l.path, err)
	}
	return nil
}

// plainly words the library's message without the names of Go types.
func plainly(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	_, wanted, isMismatch := strings.Cut(message, " of type ")
	if kind := cmp.Or(map[string]string{"[]string": `a list, such as ["a", "b"]`, "string": "text in quotes", "bool": "true or false", "int": "a whole number"}[wanted], "of another kind"); isMismatch {
		return "the value must be " + kind
	}
	return message
}

// linesWith returns the numbers of the lines, comments aside, that hold text.
func (l layer) linesWith(text string) (numbers []int) {
	for i, line := range strings.Split(strings.ToLower(l.text), "\n") {
		if strings.Contains(line, strings.ToLower(text)) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func setsRoots(path string) bool {
	var own Config
	l, err := readLayer(path)
	return err == nil && (l.decode(&own) != nil || len(own.Roots) > 0)
}

// overlay lays the file at path over c. Keys replace; waivers and rule levels add up.
func (c *Config) overlay(path string, from origin) error {
	c.Files = append(c.Files, path)
	if from == found && !isInside(filepath.Dir(path), path) {
		return fmt.Errorf("%s: a symlink leads it outside the root; to use it all the same, name it with --config", path)
	}
	l, err := readLayer(path)
	if err != nil {
		return err
	}
	var own Config
	if err := l.decode(&own); err != nil {
		return err
	}
	c.layers = append(c.layers, l)
	dir := filepath.Dir(path)
	if from == found {
		if err := c.refuseReach(&own, dir); err != nil {
			return err
		}
	} else {
		for _, p := range own.paths() {
			c.named = append(c.named, absolute(*p, dir))
		}
		c.named = append(c.named, own.Directive.File)
	}

	lowerWaivers, lowerRules := c.Waivers, c.Rules
	c.Waivers, c.Rules = nil, nil
	if err := l.decode(c); err != nil {
		return err
	}
	lines := l.linesWith("[[waiver]]")
	for i := range c.Waivers {
		c.Waivers[i].File, c.Waivers[i].Line = path, 1
		if i < len(lines) {
			c.Waivers[i].Line = lines[i]
		}
	}
	c.Waivers = append(lowerWaivers, c.Waivers...)
	if lowerRules != nil {
		maps.Copy(lowerRules, c.Rules)
		c.Rules = lowerRules
	}
	for _, p := range c.paths() {
		*p = absolute(*p, dir)
	}
	return nil
}

// paths lists the settings that are relative to the file which gives them.
func (c *Config) paths() []*string {
	paths := []*string{&c.StateDir, &c.Baseline, &c.Intake.Dir}
	for i := range c.Roots {
		paths = append(paths, &c.Roots[i])
	}
	for i := range c.RuleFiles {
		paths = append(paths, &c.RuleFiles[i])
	}
	return paths
}

// refuseReach keeps a found file from running programs, reaching the network or leaving its root.
func (c *Config) refuseReach(own *Config, root string) error {
	const advice = "in a file found in a root; put it in your own sweepd/sweepd.toml, or name this file with --config"
	notify := own.Notify
	for _, key := range []struct {
		name string
		set  bool
	}{
		{"model", own.Model != Model{}},
		{"notify", notify.Webhook+notify.WebhookEnv+notify.PingURL+notify.Format+notify.MinSeverity != "" || notify.Command != nil},
		{"listen", own.Listen+own.ListenTokenEnv != ""},
	} {
		if key.set {
			return c.Errorf(key.name, "%q can run a program or reach the network, so it is refused %s", key.name, advice)
		}
	}
	for _, path := range append(own.paths(), &own.Directive.File) {
		if *path != "" && !isInside(root, absolute(*path, root)) {
			return c.Errorf(*path, "%q leads outside the root, so it is refused %s", *path, advice)
		}
	}
	return nil
}
