package llm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/disk/stored"
)

const cacheVersion = 1

// cache keeps checked answers, a file for each. It only saves calls, so any failure is a miss.
type cache struct {
	// dir is relative to stateDir, out of which no symlink can lead.
	stateDir, dir string
}

type cacheEntry struct {
	SchemaVersion int             `json:"schema_version"`
	Answer        json.RawMessage `json:"answer"`
}

func newCache(parent string) cache {
	if parent == "" {
		return cache{}
	}
	return cache{filepath.Dir(parent), filepath.Join(filepath.Base(parent), "answers")}
}

// cacheKey covers all that shapes an answer, so a new prompt or model never meets an old one.
func cacheKey(cfg config.Model, req request) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode([]string{cfg.Provider, cfg.BaseURL, cfg.Name, req.system, req.user}) // a hash accepts every write
	_ = encoder.Encode(req.schema)
	if cfg.Provider == "ollama" {
		_ = encoder.Encode(contextFor(req))
	}
	return fmt.Sprintf("%x.json", hash.Sum(nil))
}

func (c cache) read(key string) json.RawMessage {
	if c.dir == "" {
		return nil
	}
	var entry cacheEntry
	raw, err := files.ReadIn(c.stateDir, filepath.Join(c.dir, key), maxResponseBytes)
	if err != nil || stored.Decode(raw, &entry, &entry.SchemaVersion, cacheVersion) != nil {
		return nil
	}
	return entry.Answer
}

func (c cache) write(key string, answer json.RawMessage) {
	if c.dir == "" {
		return
	}
	root, err := state.Open(c.stateDir)
	if err != nil {
		return
	}
	defer root.Close()
	if root.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	// The state directory may be one that git is not told to ignore.
	if _, err := root.Lstat(filepath.Join(c.dir, ".gitignore")); err != nil {
		_ = atomicfile.Write(root, filepath.Join(c.dir, ".gitignore"), []byte("*\n"), 0o644)
	}
	_ = stored.Write(root, filepath.Join(c.dir, key), cacheEntry{cacheVersion, answer}, 0o600)
}
