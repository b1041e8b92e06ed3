// Package rule holds each rule as one value.
package rule

import (
	"cmp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/reports"
)

// Rule is what its findings have in common. Rules are compared by pointer.
type Rule struct {
	ID, Title, Why, Help string
	// Severity is what a finding gets unless its maker says otherwise, and When says in words when that is.
	Severity reports.Severity
	When     string
	// Health is what a warning or error makes of an item.
	Health reports.Health
}

// The severities of the wording rules, in words.
const (
	TriggerWhen = "error on a job's path, else warning"
	StallWhen   = "error on a job's path; warning in other goals; info elsewhere"
)

// The wording rules that code refers to.
var (
	PermissionBypass = Wording("trigger/permission-bypass")
	SecretExposure   = Wording("trigger/secret-exposure")
	WaitsForPerson   = Wording("stall/waits-for-person")
	HiddenText       = Wording("trigger/hidden-text")
)

var (
	defined []reports.Rule
	wording sync.Map
)

func define(r Rule) *Rule {
	defined = append(defined, reports.Rule{ID: r.ID, Title: r.Title, Severity: cmp.Or(r.When, string(r.Severity)), Why: r.Why, Help: r.Help})
	return &r
}

// Defined documents the rules that are not about wording.
func Defined() []reports.Rule { return defined }

// Wording returns the trigger or stall rule of that ID. Its texts are in its rule file, beside its patterns.
func Wording(id string) *Rule {
	known, ok := wording.Load(id)
	if !ok {
		r := &Rule{ID: id, Severity: reports.Error, When: TriggerWhen, Health: reports.Risky}
		if r.IsStall() {
			r.When, r.Health = StallWhen, reports.WillStall
		}
		known, _ = wording.LoadOrStore(id, r)
	}
	return known.(*Rule)
}

// Family is the part of the ID before the slash.
func (r *Rule) Family() string {
	family, _, _ := strings.Cut(r.ID, "/")
	return family
}

// IsTrigger reports whether the rule is about a risky instruction.
func (r *Rule) IsTrigger() bool { return r.Family() == "trigger" }

// IsStall reports whether the rule is about a wait for a person.
func (r *Rule) IsStall() bool { return r.Family() == "stall" }

// IsWording reports whether the rule is a trigger or a stall.
func (r *Rule) IsWording() bool { return r.IsTrigger() || r.IsStall() }
