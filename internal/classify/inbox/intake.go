package inbox

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/llm"
)

const (
	firstRetry = 2 * time.Second
	lastRetry  = 15 * time.Minute
	// maxFailures ends a Poll early, since each failure may have cost a model's whole timeout.
	maxFailures = 3
	// shortestWait keeps a caller from spinning on a file that stays open for writing.
	shortestWait = 100 * time.Millisecond
)

// Options describe an intake folder.
type Options struct {
	// Root is the workspace, Dir the folder that captures land in, and StateDir
	// where the intake notes which files it need not read again.
	Root, Dir, StateDir string
	// Settle is how long a file must stay unchanged before it counts as written.
	Settle time.Duration
	// Model may be nil. Its limit on calls applies to each Poll.
	Model      *llm.Client
	HasTrigger func(text string) bool
}

// Intake routes the files in one folder. It is not safe for concurrent use.
type Intake struct {
	options Options
	// done is nil until the first Poll has loaded it.
	done    map[string]files.ContentStamp
	waiting map[string]*waitingFile
}

type waitingFile struct {
	stamp files.ContentStamp
	due   time.Time
	// backoff is the wait after the next failure.
	backoff time.Duration
}

// NewIntake returns an intake. It touches nothing until Poll.
func NewIntake(options Options) *Intake {
	return &Intake{options: options, waiting: map[string]*waitingFile{}}
}

// Poll routes each file that has stopped changing and was not routed before. retryAt is
// when to call again for files that are still changing or failed, and zero if there
// are none. One file's failure is in err and does not hold up the others.
func (in *Intake) Poll(ctx context.Context, now time.Time) (routed []Routed, retryAt time.Time, err error) {
	present, err := in.list()
	if err != nil {
		return nil, now.Add(time.Minute), err
	}
	var problems []error
	if in.done == nil {
		in.done = loadDone(in.options)
		if err := in.finishInterrupted(); err != nil {
			problems = append(problems, err)
		}
	}
	before := maps.Clone(in.done)
	maps.DeleteFunc(in.done, func(name string, old files.ContentStamp) bool { return present[name] != old })
	maps.DeleteFunc(in.waiting, func(name string, file *waitingFile) bool { return present[name] != file.stamp })

	router := Router{in.options.Root, in.options.Model.NewRun(), in.options.HasTrigger}
	for _, name := range slices.Sorted(maps.Keys(present)) {
		if _, done := in.done[name]; done {
			continue
		}
		if in.waiting[name] == nil {
			in.waiting[name] = &waitingFile{present[name], now.Add(in.options.Settle), firstRetry}
		}
		switch file := in.waiting[name]; {
		case now.Before(file.due):
		case ctx.Err() != nil || len(problems) >= maxFailures:
			file.due = now.Add(shortestWait)
		default:
			if result, err := in.attempt(ctx, router, name, now); err != nil {
				problems = append(problems, err)
			} else if result != nil && !result.Repeat {
				routed = append(routed, *result)
			}
		}
		if file := in.waiting[name]; file != nil && (retryAt.IsZero() || file.due.Before(retryAt)) {
			retryAt = file.due
		}
	}
	if !maps.Equal(before, in.done) {
		saveDone(in.options, in.done)
	}
	return routed, retryAt, errors.Join(problems...)
}

// attempt routes a file that is due, or sets when it is due next.
func (in *Intake) attempt(ctx context.Context, router Router, name string, now time.Time) (*Routed, error) {
	file, path := in.waiting[name], filepath.Join(in.options.Dir, name)
	file.due = now.Add(max(in.options.Settle, shortestWait))
	if files.IsOpenForWriting(path) {
		return nil, nil
	}
	submission, err := ReadFile(path)
	if info, statErr := os.Lstat(path); statErr != nil || files.StampOf(info).Content != file.stamp {
		return nil, nil //nolint:nilerr // it changed or went while it was read, and the next poll will see
	}
	var result Routed
	if err == nil {
		result, err = router.Route(ctx, submission, now)
	}
	if err != nil {
		file.due, file.backoff = now.Add(file.backoff), min(2*file.backoff, lastRetry)
		return nil, err
	}
	in.done[name] = file.stamp
	delete(in.waiting, name)
	return &result, nil
}

// finishInterrupted completes a delivery that a kill cut short, even if its file has since gone.
func (in *Intake) finishInterrupted() error {
	if info, err := os.Stat(filepath.Join(in.options.Root, recordDir)); err == nil && info.IsDir() {
		return update(in.options.Root, func(*store) error { return nil })
	}
	return nil
}

// list returns the regular files directly in the folder. A folder that does not exist yet is empty.
func (in *Intake) list() (map[string]files.ContentStamp, error) {
	entries, err := os.ReadDir(in.options.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	present := map[string]files.ContentStamp{}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || isScratch(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			present[entry.Name()] = files.StampOf(info).Content
		}
	}
	return present, nil
}

// isScratch recognises the names that editors, browsers and sync tools give unfinished files.
func isScratch(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".swp":
		return true
	}
	isHidden := name[0] == '.'
	isBackup := name[0] == '~' || strings.HasSuffix(name, "~")
	isAutosave := name[0] == '#' && strings.HasSuffix(name, "#")
	return isHidden || isBackup || isAutosave
}
