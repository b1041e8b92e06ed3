package llm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/atomicfile"
)

const cacheVersion = 1

// cache keeps checked answers, a file for each. It only saves calls, so any failure is a miss.
type cache struct{ dir string }

type cacheEntry struct {
	SchemaVersion int             `json:"schema_version"`
	Answer        json.RawMessage `json:"answer"`
}

func newCache(parent string) cache {
	if parent == "" {
		return cache{}
	}
	return cache{filepath.Join(parent, "answers")}
}

// cacheKey covers all that shapes an answer, so a new prompt or model never meets an old one.
func cacheKey(cfg config.Model, req request) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode([]string{cfg.Provider, cfg.BaseURL, cfg.Name, req.system, req.user}) // a hash accepts every write
	_ = encoder.Encode(req.schema)
	return fmt.Sprintf("%x.json", hash.Sum(nil))
}

func (c cache) read(key string) json.RawMessage {
	if c.dir == "" {
		return nil
	}
	var entry cacheEntry
	raw, err := os.ReadFile(filepath.Join(c.dir, key))
	if err != nil || json.Unmarshal(raw, &entry) != nil || entry.SchemaVersion != cacheVersion {
		return nil
	}
	return entry.Answer
}

func (c cache) write(key string, answer json.RawMessage) {
	raw, err := json.Marshal(cacheEntry{cacheVersion, answer})
	if err != nil || c.dir == "" || os.MkdirAll(c.dir, 0o755) != nil {
		return
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return
	}
	defer root.Close()
	// The cache can be the first thing in the state directory, before a sweep has told git to ignore it.
	if _, err := root.Lstat(".gitignore"); err != nil {
		_ = atomicfile.Write(root, ".gitignore", []byte("*\n"), 0o644)
	}
	_ = atomicfile.Write(root, key, raw, 0o600)
}
