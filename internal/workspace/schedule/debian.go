package schedule

import (
	"fmt"
	"strings"
)

// debianReader reads as Debian's cron does: it stops at the first mark that it does not expect, and passes over the rest of the field.
type debianReader struct {
	cronSpec
	rest   string
	caveat string
}

func debianFields(fields []string) (*Schedule, error) {
	if len(fields) != 5 {
		return nil, wrongCount(fields, "")
	}
	var r debianReader
	r.add(second, 0)
	isRandom := false
	for i, text := range fields {
		r.rest = text
		for more := true; more; more = r.take(",") {
			if err := r.item(minute + i); err != nil {
				return nil, badField(minute+i, text, err)
			}
		}
		if strings.HasPrefix(r.rest, "~") {
			isRandom = true // cronie picks a value from the range
		} else if r.rest != "" {
			r.caveat = fmt.Sprintf("Debian's cron reads the %s field %q as %q", fieldNames[minute+i], text, strings.TrimSuffix(text, r.rest))
		}
	}
	r.bothDays = fields[2][0] == '*' || fields[4][0] == '*'
	s := r.schedule()
	s.Inexact, s.Caveat = isRandom, r.caveat
	return s, nil
}

func (r *debianReader) take(mark string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

func (r *debianReader) word() string {
	rest := strings.TrimLeft(r.rest, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	word := r.rest[:len(r.rest)-len(rest)]
	r.rest = rest
	return word
}

func (r *debianReader) item(field int) error {
	first, last, step, ok := lowest[field], highest[field], 1, true
	if !r.take("*") {
		if first, ok = fieldValue(field, r.word()); !ok {
			return errMalformed
		}
		if last = first; r.take("-") {
			last, ok = fieldValue(field, r.word())
		} else if r.take("/") {
			return errBareStep
		}
	}
	if ok && r.take("/") {
		step, ok = digits(r.word())
	}
	if !ok || step == 0 || !isInRange(field, first, last) {
		return errMalformed
	}
	switch {
	case first <= last:
	case field == weekday && last == 0:
		last, r.caveat = 7, "a range that ends on Sunday works only in cronie: for Debian's cron, end it with 7"
	default:
		r.caveat = fmt.Sprintf("cron's ranges do not wrap round, so %d-%d in the %s field matches nothing", first, last, fieldNames[field])
	}
	r.addRange(field, first, last, step)
	return nil
}
