package inbox

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/text/source"
)

const (
	idPrefix     = "cap-"
	maxTextBytes = 1 << 20
)

// Submission is a capture that has been read but not routed.
type Submission struct {
	id       string
	batch    capture.Batch
	original string
	// cut is true when the text is only the start of a longer file.
	cut bool
}

// ReadFile reads the capture in a file. Its identity is its name and content,
// so the same file is one capture however often it is met.
func ReadFile(path string) (Submission, error) {
	file, err := os.Open(path)
	if err != nil {
		return Submission{}, err
	}
	defer file.Close()
	name := filepath.Base(path)
	submission, err := read(file, name, name)
	if err != nil {
		return Submission{}, fmt.Errorf("%s: %w", path, err)
	}
	submission.original, err = filepath.Abs(path)
	return submission, err
}

// ReadStream reads a capture that has no file. Each one is new.
func ReadStream(stream io.Reader) (Submission, error) {
	submission, err := read(stream, "stdin", rand.Text())
	if err == nil && submission.cut {
		err = fmt.Errorf("it is over %d MiB; save it to a file and give the path", maxTextBytes>>20)
	}
	if err != nil {
		return Submission{}, fmt.Errorf("stdin: %w", err)
	}
	return submission, nil
}

func read(content io.Reader, name, salt string) (Submission, error) {
	hash := sha256.New()
	hash.Write([]byte(salt + "\x00"))
	head, err := io.ReadAll(io.LimitReader(io.TeeReader(content, hash), maxTextBytes))
	if err != nil {
		return Submission{}, err
	}
	beyond, err := io.Copy(hash, content)
	if err != nil {
		return Submission{}, err
	}
	batch, err := batchOf(head, name)
	return Submission{id: fmt.Sprintf("%s%x", idPrefix, hash.Sum(nil)[:6]), batch: batch, cut: beyond > 0 && !batch.Blank()}, err
}

func batchOf(raw []byte, name string) (capture.Batch, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if slices.Contains(strings.Fields(".mp3 .m4a .wav .ogg .oga .opus .flac .aac .amr .wma .aif .aiff .caf .webm"), extension) {
		return capture.NewBatch("", capture.FormatAudio, name), nil
	}
	file, err := source.Decode(raw)
	if err != nil || bytes.HasPrefix(raw, []byte("%PDF-")) {
		return capture.NewBatch("", capture.FormatManual, name), nil //nolint:nilerr // a file that is no text is a capture all the same
	}
	text := strings.TrimSpace(file.Text)
	if text == "" {
		return capture.NewBatch("", capture.FormatUnknown, name), nil
	}
	if extension == ".json" || text[0] == '{' && json.Valid([]byte(text)) {
		return batchOfJSON(text, name)
	}
	return capture.NewBatch(text, capture.FormatText, name), nil
}

// batchOfJSON reads a batch that another tool made. Its words are counted again.
func batchOfJSON(text, name string) (capture.Batch, error) {
	var given struct {
		Text          *string `json:"text"`
		ContentFormat string  `json:"content_format"`
		Source        string  `json:"source"`
	}
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return capture.Batch{}, fmt.Errorf(`it is not a JSON batch like {"text": "…"}: %w`, err)
	}
	switch {
	case given.Text == nil && given.ContentFormat == "":
		return capture.NewBatch(text, capture.FormatText, name), nil
	case given.Text == nil || strings.TrimSpace(*given.Text) == "":
		return capture.NewBatch("", cmp.Or(given.ContentFormat, capture.FormatUnknown), cmp.Or(given.Source, name)), nil
	}
	return capture.NewBatch(*given.Text, cmp.Or(given.ContentFormat, capture.FormatText), cmp.Or(given.Source, name)), nil
}
