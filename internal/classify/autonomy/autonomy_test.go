package autonomy

import (
	"strings"
	"testing"
)

func TestLabelsComeFirst(t *testing.T) {
	const saysHITL = "## Type\nHITL\n"
	for _, test := range []struct {
		labels []string
		class  Class
		source Source
	}{
		{[]string{"implementation-type:afk"}, AFK, FromLabel},
		{[]string{"x", "implementation-type:hitl"}, HITL, FromLabel},
		{[]string{"implementation-type:hitl", "implementation-type:afk"}, AFK, FromLabel},
		{[]string{"implementation-type:AFK", "execution:afk"}, HITL, FromType},
	} {
		if got := Classify(saysHITL, test.labels); got.Class != test.class || got.Source != test.source {
			t.Errorf("%v: got %+v, want %s by %s", test.labels, got, test.class, test.source)
		}
	}
}

func TestTypeSection(t *testing.T) {
	expect(t, FromType, AFK, "#type:afk", "## Type: AFK/HITL", "## Type\nAFK", "## Type\r\n \r\nAFK\r\n", "\t###### TYPE\nafk",
		"```\n## Type: AFK\n```", "## Type\nHITL\n## Type: AFK", "## Type\nFeature\n## Type\nAFK", "requires human approval\n## Type\nAFK")
	expect(t, FromType, HITL, "## Type : HITL because x", "## Type\n\n\n  hitl  \n")
	expect(t, "", "", "## Type AFK", "Type: AFK", "**Type:** AFK", "## Type: AFKish", "####### Type: AFK", "## Type:\nAFK",
		"## Type\n**AFK**", "## Type\n- AFK", "## Type\nAFK - easy", "## Type\nFeature")
}

func TestPhrases(t *testing.T) {
	expect(t, FromPhrase, HITL,
		"no human approval is required", "no manual step", "requires human-readable output", "no human judgement needed",
		"automated tests, requires human approval", "Provision the staging cluster", "require a human",
		"human sign-off", "human signoff", "human decision", "manual action", "MANUAL INTERVENTION",
		"visually inspect", "visually verify", "visual review", "stakeholder sign-off", "stakeholder signoff", "stakeholder approval",
		"credentials setup", "credential rotation", "secrets provisioning", "secret setup",
		"cluster provisioning", "provisioning v1.2 server", "infra needs provisioning", "provisioning"+strings.Repeat(" ", 40)+"infrastructure",
		"## Type\nFeature\n\nİ manual step")
	expect(t, FromPhrase, AFK, "no human review", "no human action", "no human input", "no human intervention",
		"no automated tests exist", "Machine-Checkable", "automated test", "automated check", "automated checks", "automated verification")
	expect(t, "", "", "", "human judgment", "human sign off", "required human", "manual steps", "manual\nstep", "manual  step",
		"visual inspection", "provisioning servers", "automated testing", "machine checkable", "provision v1.2 server",
		"provisioning"+strings.Repeat(" ", 41)+"infrastructure", "inhuman approval")
}

func expect(t *testing.T, source Source, class Class, descriptions ...string) {
	t.Helper()
	for _, description := range descriptions {
		got := Classify(description, nil)
		if got.Class != class || got.Source != source || got.Reason == "" || !strings.Contains(description, got.Evidence) {
			t.Errorf("%q: got %+v, want %q by %q", description, got, class, source)
		}
	}
}
