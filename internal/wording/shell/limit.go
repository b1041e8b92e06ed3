package shell

// MaxLength is how much of a line or a script Parse reads.
const MaxLength = longestLine
