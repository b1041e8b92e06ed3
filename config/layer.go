package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/text/stricttoml"
)

// origin says who chose a configuration file.
type origin int

const (
	// trusted is a file that the user named or keeps in their own folder.
	trusted origin = iota
	// found is a file that merely lies in a root, which may be a stranger's repository.
	found
)

// layer is one configuration file.
type layer struct{ path, text string }

func readLayer(path string) (layer, error) {
	text, err := stricttoml.Read(path)
	return layer{path, text}, err
}

func (l layer) decode(into *Config) error {
	err := stricttoml.Decode(l.path, l.text, into, &into.Version, Version)
	if duration, ok := errors.AsType[durationError](err); ok {
		for i, line := range strings.Split(l.text, "\n") {
			if key, value, _ := strings.Cut(line, "="); strings.HasPrefix(strings.TrimSpace(value)+" ", duration.text+" ") {
				return fmt.Errorf("%s:%d: %s: %w", l.path, i+1, strings.TrimSpace(key), duration)
			}
		}
	}
	return err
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
