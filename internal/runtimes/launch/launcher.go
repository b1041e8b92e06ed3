package launch

// Launcher is what following a command needs to know of the scheduler that starts it.
type Launcher struct {
	// Name is how messages call it.
	Name string
	// SearchPath is the PATH of its commands, or empty if that is unknown.
	SearchPath string
	// PathVaries marks a SearchPath that is usual and not certain.
	PathVaries bool
	// ProgramPath is where a launcher that uses no shell looks for the program itself.
	ProgramPath string
	// PathAdvice says how to have a program found.
	PathAdvice string
	// Shell runs its commands. It is empty for a launcher that uses none.
	Shell string
	// ShIsBash marks a system whose /bin/sh knows bash's words, whatever it is here.
	ShIsBash bool
	// AsRoot marks a job that is known to run as root.
	AsRoot bool
	// Logs are the files to which it sends a run's output.
	Logs []string
}
