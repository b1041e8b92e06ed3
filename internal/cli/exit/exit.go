// Package exit carries a process exit code with an error.
package exit

import (
	"errors"
	"fmt"
)

// The exit codes. An error that carries none exits with Trouble.
const (
	OK      = 0
	Failed  = 1
	Trouble = 2
	Halted  = 3
)

// Error ends the process with Code. A nil Err prints nothing: the result has said it all.
type Error struct {
	Code int
	Err  error
}

func (e *Error) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// With attaches code to err, which may be nil.
func With(code int, err error) error { return &Error{code, err} }

// Resolve returns the exit code for err and the message to print, if any.
func Resolve(err error) (code int, message string) {
	var coded *Error
	switch {
	case err == nil:
		return OK, ""
	case !errors.As(err, &coded):
		return Trouble, err.Error()
	case coded.Err == nil:
		return coded.Code, ""
	}
	return coded.Code, err.Error()
}
