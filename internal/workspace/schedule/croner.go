package schedule

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

func cronerFields(written []string) (*Schedule, error) {
	if len(written) < 5 || len(written) > 7 {
		return nil, wrongCount(written, ", 6 with seconds first, or 7 with the year last")
	}
	if len(written) == 5 {
		written = append([]string{"0"}, written...)
	}
	var spec cronSpec
	fields := slices.Clone(written)
	for i := range fields {
		fields[i] = strings.ToLower(fields[i])
	}
	takesLast := strings.Contains(fields[monthDay], "l")
	if fields[monthDay] == "lw" {
		fields[monthDay] = ""
		spec.addMonthDay('W', 31)
	} else if takesLast {
		fields[monthDay] = strings.ReplaceAll(fields[monthDay], "l", "")
		spec.addMonthDay('L', 31)
	}
	fields[month] = numberNames(fields[month], monthNames, 1)
	fields[weekday] = numberNames(strings.ReplaceAll(fields[weekday], "-sun", "-7"), weekdayNames, 0)
	fields[weekday], spec.bothDays = strings.CutPrefix(fields[weekday], "+")
	// croner looks for a plain * before it turns ? into one, so a ? makes the two day fields alternatives.
	spec.bothDays = spec.bothDays || fields[monthDay] == "*" || fields[weekday] == "*"
	for field, text := range fields {
		for item := range strings.SplitSeq(strings.ReplaceAll(text, "?", "*"), ",") {
			if item == "" && field == monthDay && takesLast {
				continue
			}
			if err := spec.addCronerItem(field, item); err != nil {
				return nil, badField(field, written[field], err)
			}
		}
	}
	if len(fields) > year && slices.Contains(strings.Split(strings.ReplaceAll(fields[year], "?", "*"), ","), "*") {
		spec.years = nil
	}
	spec.bothDays = spec.bothDays || spec.hasAll(monthDay) && spec.hasAll(weekday)
	return spec.schedule(), nil
}

func numberNames(text string, names []string, first int) string {
	for i, name := range names {
		text = strings.ReplaceAll(text, name, strconv.Itoa(first+i))
	}
	return text
}

// leadingNumber reads as JavaScript's parseInt does, up to the first other character.
func leadingNumber(text string) (int, bool) {
	return digits(strings.TrimSuffix(text, strings.TrimLeft(text, "0123456789")))
}

func (c *cronSpec) addCronerItem(field int, item string) error {
	if strings.Trim(item, "0123456789/*-"+[7]string{monthDay: "w", weekday: "#l"}[field]) != "" {
		return errMalformed
	}
	if item == "*" {
		c.addAll(field)
		return nil
	}
	item, nth, err := cutCronerNth(item)
	if err != nil {
		return err
	}
	first, last, step, err := cronerRange(field, item)
	for value := first; err == nil && value <= last; value += step {
		switch {
		case !isInRange(field, value):
			err = errMalformed
		case strings.Contains(item, "w"):
			c.addMonthDay('N', value)
		case nth >= 0:
			c.addNthWeekday(value, nth)
		default:
			c.add(field, value)
		}
	}
	return err
}

// cutCronerNth takes #2, #L or L off a weekday. nth is 0 for the last, and -1 for all.
func cutCronerNth(item string) (rest string, nth int, err error) {
	rest, count, _ := strings.Cut(item, "#")
	count, _, _ = strings.Cut(count, "#")
	switch nth, ok := digits(count); {
	case count == "l":
		return rest, 0, nil
	case rest == item && strings.HasSuffix(item, "l"):
		return strings.TrimSuffix(item, "l"), 0, nil
	case count == "":
		return rest, -1, nil
	case ok && nth >= 1 && nth <= 5:
		return rest, nth, nil
	}
	return "", 0, errors.New("counts weekdays otherwise than from #1 to #5, or #L")
}

func cronerRange(field int, item string) (first, last, step int, err error) {
	span, stepText, hasStep := strings.Cut(item, "/")
	from, to, isRange := strings.Cut(span, "-")
	if (isRange || hasStep) && strings.Contains(item, "w") || strings.Contains(stepText, "/") || strings.Contains(to+stepText, "-") {
		return 0, 0, 0, errMalformed
	}
	read := leadingNumber
	if isRange && hasStep {
		read = digits
	}
	first, hasFirst := read(from)
	last, hasLast := read(to)
	step, _ = read(stepText)
	size := [7]int{60, 60, 24, 31, 12, 7, 10000}[field]
	switch {
	case hasStep && span == "*":
		first = [7]int{monthDay: 1, month: 1}[field]
		last = first + size - 1
	case hasStep && !isRange:
		return 0, 0, 0, errBareStep
	case !hasFirst || isRange && !hasLast:
		return 0, 0, 0, errMalformed
	case !isRange:
		last = first
	}
	switch {
	case first > last:
		return 0, 0, 0, errors.New("has a range that runs backwards; write it as two ranges")
	case !hasStep:
		return first, last, 1, nil
	case step == 0 || step > size:
		return 0, 0, 0, errors.New("has a step that is not from 1 to " + strconv.Itoa(size))
	}
	return first, last, step, nil
}
