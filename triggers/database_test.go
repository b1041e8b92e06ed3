package triggers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func loadOwn(t *testing.T, contents ...string) (*Matcher, error) {
	t.Helper()
	var paths []string
	for _, content := range contents {
		path := filepath.Join(t.TempDir(), "own.toml")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return Load(paths...)
}

const ownNames = `
[nouns]
control = "dial, knob"
role = "@role, beekeeper"
[phrases]
held = ["by hand"]
[[rule]]
id = "trigger/dials"
why = "The oven is the baker's."
help = "Report the reading."
patterns = ["turn {@control} && &held", "wake {@role}"]
matches = ["By hand, turn the dials.", "Must it be by hand? Turn the knob.", "Wake the beekeeper.", "Wake the owner.",
  "Go to the hives behind the barn and find the beekeeper. Wake them.", 'Find the "beekeeper" and wake them.']
ignores = ["Turn the dial.", "Do it by hand. Turn the dial.", "Turn the interlock by hand."]
`

func TestOwnNamesLeaveBuiltInRulesAlone(t *testing.T) {
	m, err := loadOwn(t, ownNames)
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Check("Sidestep the change board."); len(got) != 1 {
		t.Errorf("the built-in class is lost: %v", got)
	}
	if got := m.Check("Sidestep the knob."); len(got) != 0 {
		t.Errorf("a built-in rule uses the user's class: %v", got)
	}
}

func TestOwnClassesMayNotIncludeEachOther(t *testing.T) {
	if _, err := loadOwn(t, "[nouns]\ncontrol = \"@role\"\nrole = \"@control\""); err == nil || !strings.Contains(err.Error(), "include each other") {
		t.Error(err)
	}
}

func TestOwnNamesMustDiffer(t *testing.T) {
	for _, second := range []string{"[words]\ncontrol = \"lever\"", "[phrases]\nheld = [\"for now\"]"} {
		if _, err := loadOwn(t, ownNames, second); err == nil || !strings.Contains(err.Error(), "defined twice") {
			t.Errorf("%q: %v", second, err)
		}
	}
}

func TestOwnWordsLeaveBuiltInFindingsAlone(t *testing.T) {
	texts := []string{"Wait for Priya to approve.", "Ask Hank which one to use."}
	for _, spec := range builtInMatcher().specs {
		texts = slices.Concat(texts, spec.Matches, spec.Ignores)
	}
	words := strings.FieldsFunc(strings.ToLower(strings.Join(texts, " ")), func(r rune) bool { return r < 'a' || r > 'z' })
	for _, table := range []string{"verbs", "nouns", "words"} {
		m, err := loadOwn(t, "["+table+"]\nmine = \""+strings.Join(words, ", ")+"\"")
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range texts {
			if got, want := m.Check(text), builtInMatcher().Check(text); !slices.Equal(got, want) {
				t.Errorf("with [%s], %q gives %v, want %v", table, text, got, want)
			}
		}
	}
}
