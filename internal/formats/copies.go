package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
)

func nameParts(name string) []string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(".-_ ()", r) })
	for i := range parts {
		parts[i] = strings.TrimRight(parts[i], "0123456789")
	}
	return parts
}

func hasPart(name, parts string) bool {
	return slices.ContainsFunc(nameParts(name), func(part string) bool { return listed(parts, part) })
}

const copyNames = "bak backup backups snapshot snapshots archive archives archived trash"

// isBackup recognises the copies that runtimes, editors and people leave beside a store.
func isBackup(name string) bool {
	return strings.HasSuffix(name, "~") || hasPart(name, copyNames+" migrated old orig copy tmp corrupt")
}

// isSample recognises a file that shows how a store or a crontab could look.
func (e Entry) isSample() bool {
	return !e.IsRoot && hasPart(e.name(), "example examples sample template")
}

// below lists the names from the root down to path.
func (e Entry) below(path string) []string {
	rest, _ := strings.CutPrefix(path, strings.TrimSuffix(e.Root, "/")+"/")
	if rest == path {
		return nil
	}
	return strings.Split(rest, "/")
}

// inBackup reports whether the file, or a folder between it and the root, is named like a backup.
func (e Entry) inBackup() bool {
	return slices.ContainsFunc(e.below(e.Path), func(name string) bool { return name != "tmp" && isBackup(name) })
}

// isCopied reports whether dir, which a runtime would read if it were in place, is or lies in a backup, snapshot or archive.
// An agent may well be in charge of backups, so the name of its workspace says nothing.
func (e Entry) isCopied(dir string) bool {
	return slices.ContainsFunc(e.below(dir), func(name string) bool { return hasPart(name, copyNames) && !strings.HasPrefix(name, "workspace-") })
}

const copiedReason = "it lies in a backup, a snapshot or an archive"

// isPutAway recognises a folder among jobs or skills that holds retired ones. One named "backup" may hold those that make backups.
func isPutAway(name string) bool {
	return name == "archived" || strings.IndexAny(name, "._") == 0 && hasPart(name, copyNames)
}

// isRetiredSkill reports whether the file is in a skill that has been put away, or in a copy of a whole folder of skills.
func (e Entry) isRetiredSkill() bool {
	scope := Entry{Path: e.SkillDir}.ancestor("skills")
	return e.nearRoot(e.ancestor(".archive", "_archive", ".trash"), 0) || slices.ContainsFunc(e.below(e.SkillDir), isPutAway) ||
		scope != "" && e.isCopied(filepath.Dir(scope))
}

// IsRetiredSkill reports whether the file is a skill that no runtime loads any more.
func (e Entry) IsRetiredSkill() bool { return e.IsSkill() && e.isRetiredSkill() }

// liveStoreAbove returns the store that a runtime reads, if the entry is some other file of jobs in that runtime's folder.
func (r *reading) liveStoreAbove() string {
	for home := r.dir(); r.nearRoot(home, 0) && len(home) > 1 && !r.IsRoot; home = filepath.Dir(home) {
		if !r.files.Exists(filepath.Join(home, "config.yaml")) && !r.files.Exists(filepath.Join(home, "openclaw.json")) &&
			!listed(".hermes .openclaw", filepath.Base(home)) {
			continue
		}
		live := filepath.Join(home, "cron", "jobs.json")
		if moved := r.openClawHome(home).settings.Get("cron.store").String(); moved != "" {
			live = expand(moved, home)
		}
		isOfProfile := r.hasStoreName() && up(r.Path, 3) == filepath.Join(home, "profiles")
		// A whole copy of a runtime's folder may lie inside the real one, so the search goes on upwards.
		if live != r.Path && !isOfProfile && r.files.Exists(live) {
			return workspace.Relative(r.Root, live)
		}
	}
	return ""
}
