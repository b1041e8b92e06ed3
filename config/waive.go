package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/sys/unix"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
)

// waiverFile is the uppermost file in force. Without one it is a new file in the first root, unless that would be in a runtime's way.
func (c *Config) waiverFile() string {
	upper := c.Files[len(c.Files)-1]
	if c.isInForce(upper) || UserFile() == "" {
		return upper
	}
	// The user's file is read for every workspace, and in the others the waiver would be unused.
	if c.rootsAreUsers || !canHoldState(c.Base()) {
		return UserFile()
	}
	return upper
}

func (c *Config) isInForce(path string) bool {
	return slices.ContainsFunc(c.layers, func(l layer) bool { return l.path == path })
}

// AddWaivers appends waivers to the settings in force, leaving the rest of the file as it is, and returns the file's path.
func (c *Config) AddWaivers(waivers []Waiver) (path string, err error) {
	if len(c.Files) == 0 {
		return "", errors.New("these settings were not loaded from a place that a waiver could be written to")
	}
	// The user's file is read for every workspace, and another may have the same fingerprint. Any other file goes wherever its root does.
	if path, waivers = c.waiverFile(), slices.Clone(waivers); path != UserFile() {
		for i := range waivers {
			waivers[i].Path = ""
		}
	}
	if err := appendWaivers(path, waivers); err != nil {
		return "", fmt.Errorf("cannot add a waiver to %s: %w", path, err)
	}
	return path, nil
}

func appendWaivers(path string, waivers []Waiver) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return files.Cause(err)
	}
	// The folder is locked, since the file is replaced and may not exist yet.
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return files.Cause(err)
	}
	defer dir.Close()
	_ = unix.Flock(int(dir.Fd()), unix.LOCK_EX) // some file systems have no locks
	old, err := os.ReadFile(path)
	if isAbsent(err) {
		old = fmt.Appendf(nil, "version = %d\n", Version)
	} else if err != nil {
		return files.Cause(err)
	} else if err := unix.Access(path, unix.W_OK); err != nil {
		return err
	}
	added, err := waiverTables(waivers)
	if err != nil {
		return err
	}
	text := string(old)
	if text != "" && !strings.HasSuffix(text, "\n") {
		added = "\n" + added
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	text += added
	if err := (layer{path, strings.TrimPrefix(text, "\ufeff")}).decode(&Config{}); err != nil {
		return fmt.Errorf("the file would no longer load; save it as UTF-8, with each waiver as a [[waiver]] table: %w", err)
	}
	if err := atomicfile.WritePath(path, []byte(text), 0o644); err != nil {
		return files.Cause(err)
	}
	return nil
}

func waiverTables(waivers []Waiver) (text string, err error) {
	for _, w := range waivers {
		keys, err := toml.Marshal(struct {
			Rule        string `toml:"rule,omitempty"`
			Path        string `toml:"path,omitempty"`
			Item        string `toml:"item,omitempty"`
			Fingerprint string `toml:"fingerprint,omitempty"`
			Source      string `toml:"source,omitempty"`
			Reason      string `toml:"reason"`
		}{w.Rule, w.Path, w.Item, w.Fingerprint, w.Source, strings.ToValidUTF8(w.Reason, "\ufffd")})
		if err != nil {
			return "", err
		}
		if text += "\n[[waiver]]\n" + string(keys); !w.End().IsZero() {
			text += "expires = " + w.Expires.String() + "\n"
		}
	}
	return text, nil
}
