// Package stored reads and writes sweepd's own JSON files, each of which has a schema_version.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/text/source"
)

// ErrNewer reports a file of a later release, which must be neither used nor written over.
var ErrNewer = errors.New("from a newer sweepd")

// Decode reads a file however an editor saved it. version points to the schema_version field of into.
// A version above newest gives ErrNewer even if the rest does not fit, since a later release may change any key.
func Decode(raw []byte, into any, version *int, newest int) error {
	file, err := source.Decode(raw)
	if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(strings.TrimSpace(file.Text)), into)
	if *version > newest {
		return fmt.Errorf("schema_version %d is %w; this one reads %d", *version, ErrNewer, newest)
	}
	return err
}

// Encode returns value as JSON with a final newline. An empty indent gives one line.
func Encode(value any, indent string) ([]byte, error) {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return content.Bytes(), err
}

// Write stores value atomically as name. A new file gets perm.
func Write(root *os.Root, name string, value any, perm fs.FileMode) error {
	content, err := Encode(value, "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(root, name, content, perm)
}
