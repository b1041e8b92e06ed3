package reference

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/workspace"
)

type fileKind int

const (
	other fileKind = iota
	prose
	script
	program
)

func kindOf(name string) fileKind {
	extension := path.Ext(name)
	if len(extension) < len(".md") || len(extension) > len(".markdown") {
		return other
	}
	switch strings.ToLower(extension) {
	case ".md", ".markdown", ".txt", ".prompt":
		return prose
	case ".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd":
		return script
	case ".py", ".js", ".mjs", ".ts", ".rb", ".pl":
		return program
	}
	return other
}

// IsReadable reports whether a file of that name holds text for an agent or a shell, and if so whether it is a script.
func IsReadable(name string) (readable, isScript bool) {
	kind := kindOf(name)
	return kind != other, kind == script || kind == program
}

// isOwnFolder recognises the placeholders that runtimes replace with the skill's or the project's folder.
func isOwnFolder(word string) bool {
	_, kind, _ := strings.Cut(strings.TrimSuffix(word, "}"), "_")
	return word == "{baseDir}" || strings.HasPrefix(word, "$") && words.Listed("SKILL_DIR PROJECT_DIR PLUGIN_ROOT", kind)
}

// cleanPath strips a known placeholder. certain is false if there was one, or if the path is itself a template.
func cleanPath(name string) (cleaned string, certain bool) {
	switch head, rest, ok := strings.Cut(name, "/"); {
	case ok && isOwnFolder(head):
		return rest, false
	case ok && (head == "$HOME" || head == "${HOME}"):
		name = "~/" + rest
	case ok && (strings.HasPrefix(head, "$") || strings.HasSuffix(head, ")")):
		return rest, false // in a script, such a path most often leads from the script's own folder
	}
	lower := strings.ToLower(name)
	isTemplate := strings.ContainsAny(name, "{}<>$*[]%|…") || slices.ContainsFunc(
		[]string{"yyyy", "...", "path/to", "path_to", "your-", "your_", "xxx", "nnnn", "example"}, func(sign string) bool { return strings.Contains(lower, sign) })
	return name, !isTemplate
}

func appendLink(found []Found, p *passage.Passage, link english.Range) []Found {
	target := strings.TrimSpace(p.Text[link.Start:link.End])
	if inner, bracketed := strings.CutPrefix(target, "<"); bracketed {
		target, _, _ = strings.Cut(inner, ">")
	} else {
		target, _, _ = strings.Cut(target, ` "`)
	}
	target, _, _ = strings.Cut(target, "#")
	target, _, _ = strings.Cut(target, "?")
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	// A bare word, as in [title](url), stands for something to fill in.
	if target == "" || strings.Contains(target, ":") || strings.HasPrefix(target, "www.") || !strings.ContainsAny(target, "./") {
		return found
	}
	at := max(slices.IndexFunc(p.Tokens, func(t english.Token) bool { return t.Start > link.Start }), 0) - 1
	if at < 0 {
		at = len(p.Tokens) - 1
	}
	name, certain := cleanPath(target)
	if !isLive(p, at) {
		return found
	}
	isHedged := p.Has(at, english.Quoted) || says(p, 0, at, makes) || says(p, 0, len(p.Tokens), hedges)
	ref := workspace.Reference{Target: workspace.ToFile, Name: name, Link: true, Required: certain && !isHedged && p.Judge(english.Order, false) == ""}
	if kindOf(name) == prose {
		ref.Mentioned = !isFollowed(p, at, name)
	} else {
		ref.Mentioned = !ordersRun(p, at)
	}
	return append(found, Found{ref, link})
}
