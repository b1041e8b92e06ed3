package english

import (
	"cmp"
	"strings"
)

// form is the set of verb forms that a spelling can be.
type form uint8

const (
	base form = 1 << iota
	third
	past
	gerund
)

var irregularPast = map[string]string{
	"begin": "began begun", "blow": "blew blown", "break": "broke broken", "bring": "brought", "build": "built", "buy": "bought",
	"choose": "chose chosen", "come": "came come", "cut": "cut", "find": "found", "forget": "forgot forgotten", "get": "got gotten",
	"give": "gave given", "go": "went gone", "hear": "heard", "hide": "hid hidden", "hit": "hit", "hold": "held", "keep": "kept",
	"know": "knew known", "leave": "left", "let": "let", "make": "made", "override": "overrode overridden",
	"overwrite": "overwrote overwritten", "pay": "paid", "put": "put", "quit": "quit", "read": "read", "rerun": "reran rerun",
	"resend": "resent", "reset": "reset", "rewrite": "rewrote rewritten", "run": "ran run", "say": "said", "see": "saw seen",
	"seek": "sought", "sell": "sold", "send": "sent", "set": "set", "show": "showed shown", "shut": "shut", "sit": "sat",
	"speak": "spoke spoken", "spend": "spent", "spin": "spun", "split": "split", "stand": "stood", "stick": "stuck",
	"take": "took taken", "tear": "tore torn", "tell": "told", "throw": "threw thrown", "withhold": "withheld", "write": "wrote written",
	"ok": "oked okayed", "cancel": "cancelled canceled", "label": "labelled labeled", "greenlight": "greenlit", "feed": "fed",
}

// conjugate returns the spellings of a verb, indexed by the bit number of their form.
func conjugate(verb string) [4]string {
	forms := regularForms(verb, doublesLastLetter(verb))
	forms[2] = cmp.Or(irregularPast[verb], forms[2])
	return forms
}

// Inflections lists a word's regular forms as a noun or a verb. Where the last letter
// may double it has both spellings, so some are not English and some come twice.
func Inflections(word string) []string {
	n := len(word)
	single, doubled := regularForms(word, false), regularForms(word, n > 2 && isVowel(word[n-2]))
	return append(single[:], doubled[2:]...)
}

func regularForms(verb string, doubles bool) [4]string {
	stem, last := verb[:len(verb)-1], verb[len(verb)-1:]
	switch {
	case strings.HasSuffix(verb, "ee"):
		return [4]string{verb, withS(verb), verb + "d", verb + "ing"}
	case endsInConsonantY(verb):
		return [4]string{verb, withS(verb), stem + "ied", verb + "ing"}
	case last == "e":
	case doubles:
		stem = verb + last
	default:
		stem = verb
	}
	return [4]string{verb, withS(verb), stem + "ed", stem + "ing"}
}

func withS(word string) string {
	switch {
	case endsInConsonantY(word):
		return word[:len(word)-1] + "ies"
	case word == "go" || word == "echo" || strings.ContainsAny(word[len(word)-1:], "sxz") || strings.HasSuffix(word, "ch") || strings.HasSuffix(word, "sh"):
		return word + "es"
	}
	return word + "s"
}

func isVowel(c byte) bool { return strings.IndexByte("aeiou", c) >= 0 }

func endsInConsonantY(word string) bool {
	n := len(word)
	return n > 1 && word[n-1] == 'y' && !isVowel(word[n-2])
}

// doublesLastLetter holds for one short stressed syllable at the end: stop, commit.
func doublesLastLetter(verb string) bool {
	n := len(verb)
	if n < 3 || isVowel(verb[n-1]) || strings.ContainsAny(verb[n-1:], "wxy") || !isVowel(verb[n-2]) || isVowel(verb[n-3]) {
		return false
	}
	for _, stressed := range []string{"mit", "gin", "set", "get", "run", "sfer", "efer", "mat", "plug", "lop"} {
		if strings.HasSuffix(verb, stressed) && verb != "limit" && verb != "target" && verb != "develop" {
			return true
		}
	}
	return !strings.ContainsAny(verb[:n-2], "aeiou")
}
