package reader

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
)

func nameParts(name string) []string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(".-_ ()", r) })
	for i := range parts {
		parts[i] = strings.TrimRight(parts[i], "0123456789")
	}
	return parts
}

func hasPart(name, parts string) bool {
	return slices.ContainsFunc(nameParts(name), func(part string) bool { return words.Listed(parts, part) })
}

const copyNames = "bak backup backups snapshot snapshots archive archives archived trash"

// isBackup recognises the copies that runtimes, editors and people leave beside a store.
func isBackup(name string) bool {
	return strings.HasSuffix(name, "~") || hasPart(name, copyNames+" migrated old orig copy tmp corrupt")
}

// IsSample recognises a file that shows how a store or a crontab could look.
func (e Entry) IsSample() bool {
	return !e.IsRoot && hasPart(e.Name(), "example examples sample template")
}

// Below lists the names from the root down to path.
func (e Entry) Below(path string) []string {
	rest, _ := strings.CutPrefix(path, strings.TrimSuffix(e.Root, "/")+"/")
	if rest == path {
		return nil
	}
	return strings.Split(rest, "/")
}

// InBackup reports whether the file, or a folder between it and the root, is named like a backup.
func (e Entry) InBackup() bool {
	return slices.ContainsFunc(e.Below(e.Path), func(name string) bool { return name != "tmp" && isBackup(name) })
}

// IsCopied reports whether dir, which a runtime would read if it were in place, is or lies in a backup, snapshot or archive.
// An agent may well be in charge of backups, so the name of its workspace says nothing.
func (e Entry) IsCopied(dir string) bool {
	return slices.ContainsFunc(e.Below(dir), func(name string) bool { return hasPart(name, copyNames) && !strings.HasPrefix(name, "workspace-") })
}

// CopiedReason is why a file for which IsCopied holds is skipped.
const CopiedReason = "it lies in a backup, a snapshot or an archive"

// IsPutAway recognises a folder among jobs or skills that holds retired ones. One named "backup" may hold those that make backups.
func IsPutAway(name string) bool {
	return name == "archived" || strings.IndexAny(name, "._") == 0 && hasPart(name, copyNames)
}
