package frontmatter

import (
	"errors"
	"strings"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// QuoteDescription returns the edit that quotes a skill's description, if that alone makes its front matter valid.
func QuoteDescription(file *source.File) ([]source.Edit, error) {
	layout, keys, fault := Parse(file)
	value := keys.Get("description")
	if fault == nil || !value.Is(tree.Literal) || value.Value == "" {
		return nil, errors.New("the description is not what breaks the front matter")
	}
	start := layout.Start + value.Offset
	end, next := source.LineEnd(file.Text, start)
	for next < layout.End && (file.Text[next] == ' ' || file.Text[next] == '\t') {
		end, next = source.LineEnd(file.Text, next)
	}
	spelt := strings.TrimRight(file.Text[start:end], " \t\r\n")
	if spelt == "" || strings.ContainsAny(spelt[:1], "|>\r\n") {
		return nil, errors.New("the description is a block, which quotes would change")
	}
	edits := []source.Edit{{Start: start, End: start + len(spelt), New: `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(spelt) + `"`}}
	_, fixed, fault := Parse(source.FromString(source.Apply(file.Text, edits)))
	if fault != nil || strings.Join(strings.Fields(fixed.Get("description").String()), " ") != strings.Join(strings.Fields(spelt), " ") {
		return nil, errors.New("quoting the description would not fix the front matter")
	}
	return edits, nil
}

// Disable returns the edit that sets "enabled: false" in a markdown job.
func Disable(file *source.File) ([]source.Edit, error) {
	layout, keys, fault := Parse(file)
	line := "enabled: false" + file.Newline()
	var edit source.Edit
	switch flag := keys.Child("enabled"); {
	case fault != nil:
		return nil, errors.New("its front matter is broken")
	case !layout.Found:
		edit.New = "---" + file.Newline() + line + "---" + file.Newline()
	case flag == nil:
		edit = source.Edit{Start: layout.End, End: layout.End, New: line}
	default:
		start := layout.Start + flag.Offset
		edit = source.Edit{Start: start, End: start + len(flag.Value), New: "false"}
		if flag.Is(tree.String) {
			edit.End += len(`""`)
		}
	}
	edits := []source.Edit{edit}
	if edit.End > len(file.Text) {
		return nil, errors.New(`its "enabled" key has an unusual form`)
	}
	if _, after, fault := Parse(source.FromString(source.Apply(file.Text, edits))); fault != nil || after.Get("enabled").Bool(true) {
		return nil, errors.New(`its front matter has an unusual form, in which "enabled" cannot be set safely`)
	}
	return edits, nil
}
