//go:build !linux

package files

// IsOpenForWriting cannot be answered here.
func IsOpenForWriting(string) bool { return false }
