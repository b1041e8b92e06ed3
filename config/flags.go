package config

import "path/filepath"

// Flags are what a command needs, beside the roots, to arrive at these settings from any folder.
func (c *Config) Flags() (flags []string) {
	if len(c.layers) > 0 {
		upper := c.layers[len(c.layers)-1].path
		isFoundAnyway := upper == UserFile() || upper == filepath.Join(c.Base(), FileName)
		if c.request.File != "" || !isFoundAnyway {
			flags = append(flags, "--config", upper)
		}
	}
	// A state directory elsewhere may come from this process's environment.
	if c.request.StateDir != "" || c.StateDir != filepath.Join(c.Roots[0], ".sweepd") {
		flags = append(flags, "--state-dir", c.StateDir)
	}
	return flags
}
