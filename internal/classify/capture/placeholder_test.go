package capture

import "testing"

func TestAnUnfilledTemplateDoesNotFire(t *testing.T) {
	for text, fires := range map[string]bool{
		"{{content}}":                      false,
		"{{ write the weekly report }}":    false,
		"<% tp.file.cursor() %>":           false,
		"[Add your task here]":             false,
		"<describe the change to make>":    false,
		"Write your notes here...":         false,
		"TODO: add description here":       false,
		"<!-- Send the report to Ana -->":  false,
		"_(Add new items below)_":          false,
		"# Tasks\n- [ ] Add a task here\n": false,
		"# {{title}}\n\n**Due date:** ${DATE}\n\n## Notes\n- [Insert the call to make]\n": false,

		"[call the dentist on tuesday]":                      true,
		"Add the parking notes here to the trip plan":        true,
		"Replace {{name}} in the welcome email":              true,
		"# {{title}}\n- [ ] call the dentist tuesday\n":      true,
		"# Call the dentist tuesday\n[Add your notes here]":  true,
		"Task: call the dentist tuesday\nNotes: {{content}}": true,
	} {
		answer := Score(text)
		if outcome, _ := Route(NewBatch(text, FormatText, ""), answer); (outcome == Fire) != fires || isOnlyPlaceholders(text) == fires {
			t.Errorf("%q: %s (%s)", text, outcome, answer.Reason)
		}
	}
}
