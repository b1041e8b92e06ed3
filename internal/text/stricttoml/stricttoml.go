// Package stricttoml loads the TOML that people write for sweepd: settings and rule files.
package stricttoml

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweepd/sweepd/internal/text/source"
)

// Read returns the text of the file at path, with "\n" for every line end.
func Read(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || info.Size() > 1<<20:
		return "", fmt.Errorf("%s: it must be a regular file of at most 1 MiB", path)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	file, err := source.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text), nil
}

// Decode fills into and refuses a key that it has no field for. version points at
// its version field: a file newer than newest is reported as that, not by its unknown keys.
func Decode(path, text string, into any, version *int, newest int) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	var unknown *toml.StrictMissingError
	var syntax *toml.DecodeError
	switch {
	case *version > newest:
		return fmt.Errorf("%s: version %d is from a newer sweepd; this one reads version %d", path, *version, newest)
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown key %q", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &syntax):
		line, column := syntax.Position()
		return fmt.Errorf("%s:%d:%d: %s", path, line, column, plainly(syntax))
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

var kinds = map[string]string{"[]string": `a list, such as ["a", "b"]`, "string": "text in quotes", "bool": "true or false", "int": "a whole number"}

// plainly words the library's message without the names of Go types.
func plainly(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if _, wanted, isMismatch := strings.Cut(message, " of type "); isMismatch {
		return "the value must be " + cmp.Or(kinds[wanted], "of another kind")
	}
	return message
}
