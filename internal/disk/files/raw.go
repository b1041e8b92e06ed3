package files

import "fmt"

// Raw returns a whole regular file of at most limit bytes as it is on disk, for a format that is not text.
func (t *Tracker) Raw(path string, limit int64) ([]byte, error) {
	raw, size, err := t.bytes(path, func(size int64) (int64, int64) { return 0, min(size, limit) })
	if size > limit {
		return nil, &TooLargeError{fmt.Sprintf("it has %d KiB, over the limit of %d KiB", size>>10, limit>>10)}
	}
	return raw, err
}
