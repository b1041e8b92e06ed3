package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/classify/capture"
)

// OpenCards counts the cards that wait for a person in the workspace at root.
func OpenCards(root string) (int, error) {
	ids, err := idsIn(root, cardDir)
	return len(ids), err
}

// List returns every capture, oldest first. Records that cannot be read are
// named in the error, and the rest are still returned.
func List(root string) ([]Record, error) {
	ids, err := idsIn(root, recordDir)
	if len(ids) == 0 {
		return []Record{}, err
	}
	workspace, openErr := os.OpenRoot(root)
	if openErr != nil {
		return nil, openErr
	}
	defer workspace.Close()
	records, problems := make([]Record, 0, len(ids)), []error{err}
	for _, id := range ids {
		if record, err := readRecord(workspace.FS(), id); err != nil {
			problems = append(problems, err)
		} else {
			records = append(records, *record)
		}
	}
	slices.SortStableFunc(records, func(a, b Record) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return records, errors.Join(problems...)
}

// Approve fires an open card or a hold at the tier that it was given.
func Approve(root, id string, now time.Time) (*Record, error) {
	return answer(root, id, now, func(record *Record) error {
		if record.Status == Fired || record.Status == Dismissed {
			return fmt.Errorf("capture %s is already %s", record.ID, record.Status)
		}
		return fire(record, "")
	})
}

// Reclassify fires a capture at another tier. One that has fired is changed
// in the queue, as long as no worker has taken it.
func Reclassify(root, id string, tier capture.Tier, now time.Time) (*Record, error) {
	return answer(root, id, now, func(record *Record) error {
		if record.Status == Dismissed {
			return fmt.Errorf("capture %s is already %s", record.ID, record.Status)
		}
		return fire(record, tier)
	})
}

// Dismiss closes a card or hold, or takes a fired capture out of the queue. Its record stays.
func Dismiss(root, id string, now time.Time) (*Record, error) {
	return answer(root, id, now, func(record *Record) error {
		record.Status = Dismissed
		return nil
	})
}

func fire(record *Record, tier capture.Tier) error {
	if record.Batch.Blank() {
		return fmt.Errorf("capture %s has no text to act on; submit it again with some", record.ID)
	}
	record.Status, record.Tier = Fired, cmp.Or(tier, record.Tier)
	record.Workflow = record.Tier.Workflow()
	return nil
}

func answer(root, typedID string, now time.Time, change func(*Record) error) (*Record, error) {
	id, err := resolve(root, typedID)
	if err != nil {
		return nil, err
	}
	var after Record
	err = update(root, func(s *store) error {
		before, err := readRecord(s.root.FS(), id)
		if err != nil {
			return err
		}
		after = *before
		after.AnsweredAt = now.UTC().Truncate(time.Second)
		if err := change(&after); err != nil {
			return err
		}
		if before.Status == Fired {
			if err := s.withdraw(before); err != nil {
				return err
			}
		}
		return s.put(&after)
	})
	return &after, err
}

// resolve completes the start of an ID, with or without its "cap-".
func resolve(root, typed string) (string, error) {
	ids, err := idsIn(root, recordDir)
	if err != nil {
		return "", err
	}
	start := strings.TrimPrefix(typed, idPrefix)
	ids = slices.DeleteFunc(ids, func(id string) bool { return start == "" || !strings.HasPrefix(id, idPrefix+start) })
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("no capture %q in %s; `sweepd inbox list` shows the IDs", typed, root)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q is the start of %d capture IDs; give more of it", typed, len(ids))
}

func idsIn(root, dir string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && strings.HasPrefix(id, idPrefix) && entry.Type().IsRegular() {
			ids = append(ids, id)
		}
	}
	return ids, err
}
