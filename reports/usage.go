package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Heaviest returns the indexes of the items that have usage on record: by tokens, then money, time and runs.
func (r *Report) Heaviest() (indexes []int) {
	for i := range r.Items {
		if r.Items[i].Usage != (Usage{}) {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(i, j int) int {
		a, b := r.Items[i].Usage, r.Items[j].Usage
		return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(b.CostUSD, a.CostUSD), cmp.Compare(b.DurationSeconds, a.DurationSeconds), b.Runs-a.Runs)
	})
	return indexes
}

// brief gives the runs and the most telling of the other figures.
func (u Usage) brief() string {
	if u == (Usage{}) {
		return ""
	}
	return joinKnown(", ", plural(u.Runs, "run"), cmp.Or(dollars(u.CostUSD), around("", amount(u.Tokens), " tok"), span(u.DurationSeconds)))
}

func (u Usage) inFull() string {
	if u == (Usage{}) {
		return ""
	}
	return joinKnown(", ", plural(u.Runs, "run"), around("", amount(u.Tokens), " tokens"), dollars(u.CostUSD),
		around("", span(u.DurationSeconds), " in all"), around("the longest ", span(u.LongestSeconds), ""))
}

// amount, dollars and span are empty for zero, which means that nothing is on record.
func amount(count int64) string {
	switch {
	case count == 0:
		return ""
	case count < 1000:
		return fmt.Sprint(count)
	case count < 999_500:
		return fmt.Sprintf("%.0fk", float64(count)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(count)/1e6)
}

func dollars(usd float64) string {
	switch {
	case usd == 0:
		return ""
	case usd < 0.005:
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}

func span(seconds int64) string {
	if seconds == 0 {
		return ""
	}
	return age(time.Duration(seconds) * time.Second)
}

func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func joinKnown(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
