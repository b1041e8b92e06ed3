package reports

import (
	"bufio"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes a report, plan or other result. It streams, so that a large report is never held twice.
func WriteJSON(w io.Writer, result any) error {
	return buffered(w, func(w *bufio.Writer) error {
		if err := json.MarshalWrite(w, result, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true)); err != nil {
			return err
		}
		return w.WriteByte('\n')
	})
}
