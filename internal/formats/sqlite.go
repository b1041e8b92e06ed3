package formats

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	_ "modernc.org/sqlite" // a driver without cgo

	"github.com/sweepd/sweepd/internal/files"
)

// row maps column names to values as text. Columns change between a runtime's releases, so none is assumed.
type row map[string]string

// queryStore runs a query on a runtime's database without changing it or its folder.
func (r *reading) queryStore(path, query string, args ...any) ([]row, error) {
	info, err := r.files.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, files.ErrNotRegular
	}
	// With no log beside it nobody has the database open, and a plain reader would leave -wal and -shm files behind.
	options := "mode=ro&immutable=1"
	if r.files.Exists(path+"-wal") || r.files.Exists(path+"-journal") {
		options = "mode=ro&_pragma=busy_timeout(3000)"
	}
	// A reader would otherwise take part in keeping the log's index. That file is not tracked: every other reader touches it.
	if _, err := os.Stat(path + "-shm"); err == nil && !strings.Contains(options, "immutable") {
		options += "&readonly_shm=1"
	}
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

func readRows(rows *sql.Rows) (all []row, err error) {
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
		record := row{}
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

func isMissingTable(err error) bool {
	return err != nil && !errors.Is(err, files.ErrNotRegular) && strings.Contains(err.Error(), "no such table")
}
