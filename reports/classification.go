package reports

// Classification holds the deterministic verdicts on an item.
type Classification struct{}
