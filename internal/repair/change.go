// Package repair changes files so that nothing is lost.
//
// The order of writes is what makes it safe. Under a lock it reads each file and
// checks its hash; it syncs a journal that holds every original; and only then
// does it replace each file, atomically. After a crash at any point every file
// is wholly old or wholly new, and the journal can tell which.
package repair

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
)

// Change is one planned change to a file whose content has the given hash.
type Change struct {
	Path, SHA256 string
	Edits        []source.Edit
	DropBOM      bool
	MoveTo       string

	// MayBeCopy marks a job whose scheduler may not see the change.
	MayBeCopy bool
	// Requeues names the queue item that the change gives another try.
	Requeues string
}

// Hash is the hash that plans and journals identify content by.
func Hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// ErrOutsideRoots reports a path that sweepd must not write to.
var ErrOutsideRoots = errors.New("it lies outside the roots, or is a symlink that leads there")

// Locate resolves the symlinks in path, and returns the root folder that then holds it and its name in there.
func Locate(roots []string, path string) (root, name string, err error) {
	resolved := resolve(path)
	for _, root := range roots {
		root = resolve(root)
		if root == resolved {
			return filepath.Dir(root), filepath.Base(root), nil
		}
		if name, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(name) {
			return root, name, nil
		}
	}
	return "", "", ErrOutsideRoots
}

// resolve follows symlinks as far as the path exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// FileHolds reports whether path is a file inside the roots with the given hash.
func FileHolds(roots []string, path, hash string) bool {
	dir, name, err := Locate(roots, path)
	if err != nil {
		return false
	}
	content, err := files.ReadIn(dir, name, files.MaxStore)
	return err == nil && Hash(content) == hash
}

// holds reports whether the file is there with the given hash.
func holds(root *os.Root, name, hash string) bool {
	content, err := files.ReadInRoot(root, name)
	return err == nil && Hash(content) == hash
}

// edited returns content with the edits of all the changes made.
func edited(content []byte, changes []Change) ([]byte, error) {
	file, err := source.Decode(content)
	if err != nil {
		return nil, err
	}
	var edits []source.Edit
	skip := 0
	for _, change := range changes {
		if edits = append(edits, change.Edits...); change.DropBOM {
			skip = file.BOM
		}
	}
	out, err := file.Splice(edits)
	if err != nil {
		return nil, err
	}
	return out[skip:], nil
}
