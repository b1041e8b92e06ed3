package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	fieldNames   = [7]string{"second", "minute", "hour", "day", "month", "weekday", "year"}
	lowest       = [7]int{0, 0, 0, 1, 1, 0, 1}
	highest      = [7]int{59, 59, 23, 31, 12, 7, 9999}
	monthNames   = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	weekdayNames = strings.Fields("sun mon tue wed thu fri sat")

	errMalformed = errors.New("malformed")
	errBareStep  = errors.New("has a step with no range before it")
)

// badField words a fault. Any cause but errMalformed is the rest of the sentence.
func badField(field int, text string, cause error) error {
	if errors.Is(cause, errMalformed) {
		return fmt.Errorf("the %s field %q is not valid (it takes %d-%d, lists, ranges and steps)", fieldNames[field], text, lowest[field], highest[field])
	}
	return fmt.Errorf("the %s field %q %w", fieldNames[field], text, cause)
}

func isInRange(field int, values ...int) bool {
	return slices.Min(values) >= lowest[field] && slices.Max(values) <= highest[field]
}

// digits reads a number that has no sign.
func digits(text string) (int, bool) {
	number, err := strconv.ParseUint(text, 10, 31)
	return int(number), err == nil
}

// fieldValue reads a number, or the three-letter name of a month or a weekday.
func fieldValue(field int, text string) (int, bool) {
	names := [7][]string{month: monthNames, weekday: weekdayNames}[field]
	if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
		return i + lowest[field], true
	}
	return digits(text)
}

// add marks one value, which must be in its field's range.
func (c *cronSpec) add(field, value int) {
	switch field {
	case year:
		if i, listed := slices.BinarySearch(c.years, value); !listed {
			c.years = slices.Insert(c.years, i, value)
		}
	case weekday:
		c.bits[field] |= 1 << (value % 7)
	default:
		c.bits[field] |= 1 << value
	}
}

func (c *cronSpec) addRange(field, first, last, step int) {
	for value := first; value <= last; value += step {
		c.add(field, value)
	}
}

func (c *cronSpec) addAll(field int) {
	if field != year {
		c.addRange(field, lowest[field], highest[field], 1)
	}
}

func (c *cronSpec) hasAll(field int) bool {
	var all cronSpec
	all.addAll(field)
	return c.bits[field] == all.bits[field]
}

// addNthWeekday marks the nth such weekday of each month, or the last for 0.
func (c *cronSpec) addNthWeekday(day, nth int) {
	special := specialDay{field: weekday, kind: '#', day: day % 7, nth: nth}
	if nth == 0 {
		special.kind = 'L'
	}
	c.special = append(c.special, special)
}

func (c *cronSpec) addMonthDay(kind byte, day int) {
	c.special = append(c.special, specialDay{field: monthDay, kind: kind, day: day})
}
