package ghaw

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// checkLock compares a workflow with its lock file, which is what GitHub runs.
func checkLock(r *reader.Reading, item reader.Item, p *reader.Page) {
	if r.Parent(2) != ".github" {
		return // it is offered for others to install
	}
	name := r.Stem() + ".lock.yml"
	path := filepath.Join(r.Dir(), name)
	lock, err := r.Files.Read(path, files.MaxMarkdown)
	if err != nil {
		if !r.Files.Exists(path) {
			reportUncompiled(item, name)
		}
		return
	}
	_, line, _ := strings.Cut(lock.Text, "# gh-aw-metadata:")
	line, _, _ = strings.Cut(line, "\n")
	metadata, _, _ := tree.JSON(reader.TextOf(line))
	// A relative stop-after is fixed when the workflow is first compiled.
	item.Job.Ends = cmp.Or(reader.TimeOf(metadata.Get("stop_time")), item.Job.Ends)
	if !strings.Contains(lock.Text, "runtime-import .github/workflows/"+filepath.Base(r.Path)) {
		item.Job.Commands.AfterEdit = name + " holds its own copy of the prompt, so run gh aw compile afterwards."
	}
	if recorded := metadata.Get("frontmatter_hash").String(); recorded != "" && hasPlainHash(p) && !slices.Contains(hashesOf(p), recorded) {
		item.Report(rule.StoreUncompiled, item.Place, "The front matter has changed since "+name+" was compiled")
	}
}

func reportUncompiled(item reader.Item, name string) {
	broken := rule.StoreUncompiled
	if item.Job.Schedule != nil {
		broken = rule.ScheduleNever
	}
	item.Report(broken, item.Place, "There is no "+name+", and GitHub runs only that").Help = rule.StoreUncompiled.Help
}

// hasPlainHash reports whether the front matter is all that goes into the lock file's hash.
func hasPlainHash(p *reader.Page) bool {
	hasVariables := strings.Contains(p.File.Text, "env.") || strings.Contains(p.File.Text, "vars.")
	return p.Keys.Get("imports", "inlined-imports") == nil && !hasVariables
}

// hashesOf returns the hash of the front matter under each way of escaping JSON, since the compiler's releases differ.
func hashesOf(p *reader.Page) (hashes []string) {
	text := strings.TrimSpace(strings.ReplaceAll(p.File.Text[p.Layout.Start:p.Layout.End], "\r\n", "\n"))
	for _, escapesHTML := range []bool{false, true} {
		var canonical bytes.Buffer
		encoder := json.NewEncoder(&canonical)
		encoder.SetEscapeHTML(escapesHTML)
		_ = encoder.Encode(map[string]string{"frontmatter-text": text}) // text always encodes
		hashes = append(hashes, fmt.Sprintf("%x", sha256.Sum256(bytes.TrimSpace(canonical.Bytes()))))
	}
	return hashes
}
