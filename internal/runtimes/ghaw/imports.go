package ghaw

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// macro matches the directives by which a body pulls in a file. A question mark makes the file optional.
var macro = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{#(runtime-import|import)(\??):?\s+([^\s}]+)\s*\}\}|(?m)^@(include|import)(\??)\s+(\S+)`)
})

// readImports has a workflow reach the files that become part of its prompt, and reports whether there are any.
func readImports(r *reader.Reading, item reader.Item, p *reader.Page) bool {
	imports := p.Keys.Get("imports.aw", "imports")
	for _, imported := range imports.Items() {
		if path := localImport(r, cmp.Or(imported.String(), imported.Get("path", "uses").String())); path != "" {
			item.Needs(workspace.ToFile, path, imported).Prompt = true
		}
	}
	body := p.File.Slice(p.Layout.Body, len(p.File.Text))
	macros := macro().FindAllStringSubmatchIndex(body.Content, 200)
	for _, at := range macros {
		part := func(n int) string { return body.Content[max(at[2*n], 0):max(at[2*n+1], 0)] }
		name := strings.Clone(part(3) + part(6))
		path := localImport(r, name)
		if part(1) == "runtime-import" {
			path = runtimeImport(r, name)
		}
		if path != "" {
			isShown := strings.Count(body.Content[:at[0]], "`")%2 == 1 // in code, as an example
			isNeeded := part(2)+part(5) == "" && !isShown
			item.References = append(item.References, workspace.Reference{
				Target: workspace.ToFile, Name: path, Place: workspace.PlaceIn(r.Path, body, at[0], at[1]), Required: isNeeded, Declared: isNeeded, Prompt: true,
			})
		}
	}
	return len(imports.Items())+len(macros) > 0
}

// localImport returns the name by which to look for an import, or "" for one from another repository.
func localImport(r *reader.Reading, spelt string) string {
	name, _, _ := strings.Cut(spelt, "#")
	isLocal := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "shared/")
	isRemote := strings.Contains(name, "@") || strings.Count(name, "/") >= 2 && !isLocal
	switch {
	case isRemote || filepath.Ext(name) != ".md":
		return ""
	case strings.HasPrefix(name, "/"):
		return filepath.Join(paths.Up(r.Path, 3), name)
	}
	return name
}

// runtimeImport resolves a name against .github, and drops a range of lines.
func runtimeImport(r *reader.Reading, spelt string) string {
	name, _, _ := strings.Cut(spelt, ":")
	if strings.Contains(spelt, "://") || strings.Contains(name, "$") {
		return ""
	}
	for _, dir := range []string{paths.Up(r.Path, 3), r.Dir()} {
		if path := filepath.Join(dir, name); r.Files.Exists(path) && !r.Files.Exists(filepath.Join(paths.Up(r.Path, 2), name)) {
			return path
		}
	}
	return filepath.Join(paths.Up(r.Path, 2), strings.TrimPrefix(name, ".github/"))
}
