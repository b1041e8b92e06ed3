//go:build !linux

package inbox

// isOpenForWriting cannot be answered here, which leaves the settling time as the only guard.
func isOpenForWriting(string) bool { return false }
