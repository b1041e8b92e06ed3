package detectors

import (
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// detectFileProblems passes on what readers found, and ties a fault that stops a whole store to each of its jobs.
func detectFileProblems(in *Input, found *findings) {
	first := len(*found)
	*found = append(*found, in.Problems...)
	own := func(owner *Item, problems []Finding) {
		for _, problem := range problems {
			if problem.Owner = owner; problem.Refuted {
				problem.As(reports.Info).Message += "; a run since the last change went well all the same"
			}
			*found = append(*found, problem)
		}
	}
	stores := map[string][]*Item{}
	for _, item := range in.Items {
		own(item, item.Problems)
		if item.Job != nil && item.Enabled {
			stores[item.Job.Store] = append(stores[item.Job.Store], item)
		}
	}
	for _, document := range in.Documents {
		start := len(*found)
		own(document.Owner, document.Problems)
		for i := start; i < len(*found); i++ {
			in.attribute(&(*found)[i], document, func(*workspace.Route) bool { return true })
		}
	}
	for i := first; i < len(*found); i++ {
		if f := &(*found)[i]; f.WholeStore {
			if f.Items = stores[f.Place.Path]; f.Owner != nil && len(f.Items) > 0 {
				f.Items = append([]*Item{f.Owner}, without(f.Items, f.Owner)...)
			}
		}
	}
}

func without(items []*Item, unwanted *Item) (rest []*Item) {
	for _, item := range items {
		if item != unwanted {
			rest = append(rest, item)
		}
	}
	return rest
}
