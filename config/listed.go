package config

import (
	"slices"

	"github.com/sweepd/sweepd/internal/disk/files"
)

// IsPartial reports whether the command line names only a part of the roots that the settings list.
func (c *Config) IsPartial() bool {
	isLeftOut := func(listed string) bool {
		return !slices.ContainsFunc(c.Roots, func(root string) bool { return files.IsUnder(root, listed) })
	}
	isListed := func(listed string) bool { return files.IsUnder(listed, c.Roots[0]) }
	return slices.ContainsFunc(c.listed, isLeftOut) && slices.ContainsFunc(c.listed, isListed)
}

// SettingsOfWhole is the file whose waivers hold when all the listed roots are swept, if that is none of those in force now.
func (c *Config) SettingsOfWhole() string {
	if !c.IsPartial() || c.request.File != "" {
		return ""
	}
	whole, err := Load(Request{})
	if err != nil || whole.waiverFile() == c.waiverFile() || c.waiverFile() == UserFile() {
		return ""
	}
	return whole.waiverFile()
}
