package reader

// Candidate says how the gate takes one job as its runtime writes it.
type Candidate struct {
	// Fits reports whether a file is one such job.
	Fits func(name, content string) bool
	// Place is where the job is judged, from the runtime's folder.
	Place string
	// Marks are the files by which a folder of any name is known to be the runtime's.
	Marks []string
	// Before and After make a file that the runtime would read of the job. Before is whole lines.
	Before, After string
	// Fault, if set, says why such a file cannot be judged away from its place.
	Fault string
}
