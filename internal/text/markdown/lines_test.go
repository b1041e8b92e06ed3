package markdown

import (
	"slices"
	"testing"
)

func TestLines(t *testing.T) {
	got := slices.Collect(Lines("## Run\r\n\n- ```SH\n  # ls\n  ```\n```\n```\nDone"))
	want := []Line{
		{Text: "## Run", Level: 2, Title: "Run"},
		{Text: "- ```SH", Start: 9, Fenced: true, OpensFence: true, Language: "sh"},
		{Text: "# ls", Indent: 2, Start: 19, Fenced: true, Language: "sh"},
		{Text: "```", Indent: 2, Start: 26, Fenced: true, Language: "sh"},
		{Text: "```", Start: 30, Fenced: true, OpensFence: true},
		{Text: "```", Start: 34, Fenced: true},
		{Text: "Done", Start: 38},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
