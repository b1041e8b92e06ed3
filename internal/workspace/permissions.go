package workspace

// Policy is what a job's runtime allows under its effective settings. Sweeps share it, so it never changes.
type Policy interface {
	Rule(Step) Ruling
}

// Step is a shell command on a job's path.
type Step struct {
	// Command is as it is written, and may be a pipeline or a list.
	Command string
	// Skill is the skill that orders it, if one does.
	Skill *Item
}

// Outcome is what a runtime does with a step.
type Outcome uint8

// Uncertain is for what the files cannot decide.
const (
	Allowed Outcome = iota
	Denied
	Waits
	Uncertain
)

// Ruling is an outcome with its grounds.
type Ruling struct {
	Outcome Outcome
	// Because names the setting that decides and its file, or what is unknown. It follows "because" in a sentence.
	Because string
	// Grant is a sentence with the narrowest grant that the owner could choose to add. It never names another spelling or a bypass mode.
	Grant string
}
