package reader

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite" // a driver without cgo
	codes "modernc.org/sqlite/lib"

	"github.com/sweepd/sweepd/internal/disk/files"
)

// Row maps column names to values as text. Columns change between a runtime's releases, so none is assumed.
type Row map[string]string

// QueryStore runs a query on a runtime's database without changing it or its folder.
func (r *Reading) QueryStore(path, query string, args ...any) ([]Row, error) {
	info, err := r.Files.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, files.ErrNotRegular
	}
	if err := unix.Access(path, unix.R_OK); err != nil {
		return nil, err
	}
	// Tracked, so that a write to either has the store read again.
	r.Files.Exists(path + "-wal")
	r.Files.Exists(path + "-journal")

	// A writer that opens or closes the database makes and removes the files beside it, and so can
	// invalidate the way in which it was opened here, or change it under a reader that takes no lock.
	const patience, longestPause = 3 * time.Second, 50 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		before := databaseFilesOf(path)
		rows, err := queryOnce(path, before.options(), query, args)
		after := databaseFilesOf(path)
		mayBeTorn := before.isAtRest() && after.database != before.database
		mayPass := err != nil && !IsMissingTable(err) && (after != before || isContention(err))
		if !mayBeTorn && !mayPass || time.Now().After(deadline) {
			return rows, err
		}
		time.Sleep(pause)
	}
}

// databaseFiles is the state of a database and of the files that SQLite keeps beside it.
type databaseFiles struct {
	database, log, journal fileState
	hasIndex               bool
}

// fileState is zero for a file that is absent.
type fileState struct{ size, modified int64 }

func databaseFilesOf(path string) databaseFiles {
	stateOf := func(suffix string) fileState {
		info, err := os.Stat(path + suffix)
		if err != nil {
			return fileState{}
		}
		return fileState{info.Size(), info.ModTime().UnixNano()}
	}
	return databaseFiles{stateOf(""), stateOf("-wal"), stateOf("-journal"), stateOf("-shm") != fileState{}}
}

// isAtRest reports that all the data is in the main file.
func (f databaseFiles) isAtRest() bool { return f.log.size == 0 && f.journal == fileState{} }

func (f databaseFiles) options() string {
	switch {
	case f.isAtRest():
		return "mode=ro&immutable=1" // a plain reader would leave -wal and -shm files behind
	case f.hasIndex:
		return "mode=ro&readonly_shm=1" // a plain reader would take part in keeping the log's index
	}
	return "mode=ro"
}

// isContention reports the failures that another process's use of the database can cause.
func isContention(err error) bool {
	const primaryCode = 0xFF
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains([]int{
		codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PROTOCOL, codes.SQLITE_IOERR,
	}, failure.Code()&primaryCode)
}

func queryOnce(path, options, query string, args []any) ([]Row, error) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options + "&_pragma=query_only(1)"}).String())
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return readRows(rows)
}

func readRows(rows *sql.Rows) (all []Row, err error) {
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for size := 0; rows.Next(); {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		record := Row{}
		for i, column := range columns {
			record[column] = values[i].String
			size += len(values[i].String) + len(column) + 64
		}
		if all = append(all, record); size > files.MaxStore {
			return nil, &files.TooLargeError{What: fmt.Sprintf("its records are over the limit of %d MiB", files.MaxStore>>20)}
		}
	}
	return all, rows.Err()
}

// IsMissingTable reports whether a query failed only for want of its table.
func IsMissingTable(err error) bool {
	return err != nil && !errors.Is(err, files.ErrNotRegular) && strings.Contains(err.Error(), "no such table")
}
