package english

// grammar holds the classes of grammar.toml that the code reasons with.
type grammar struct {
	function, determiner, pronoun, subject, preposition, conjunction, subordinator, relative                          *Set
	auxiliary, be, modal, obliging, negator, filler, abbreviation, takesIs, fronting, particle, followsVerb, runLabel *Set
	doer, refersBack, pointer, person, timeWord, contents, politeRequest, openList                                    *Set

	reporting, spotting, refusing, neglecting, causing, helping, insisting, running *Set
	permitting, forbidding, withoutIt, carriesGerund, notAnOrderTo, likeness        *Set
	forbiddingLabel, badLabel, labelNoun, describingLabel, exampleWord, emphatic    *Set
	remedy, ours, anyOf, stative, addressing, staying, inspecting, sought, harmless *Set

	negatorAbroad, lateNegatorAbroad *Set
}

func newGrammar(l *Lexicon) grammar {
	class := func(name string) *Set {
		if l.named[name] == nil {
			panic("grammar.toml has no class " + name)
		}
		return l.named[name]
	}
	for _, mark := range []string{",", ";", ":", "(", ")", "-", "?", "'s", "money"} {
		l.word(mark)
	}
	l.word("dont").negates, l.word("doesnt").negates, l.word("cannot").negates = l.word("do"), l.word("does"), l.word("can")
	return grammar{
		function: class("function"), determiner: class("determiner"), pronoun: class("pronoun"), subject: class("subject"),
		preposition: class("preposition"), conjunction: class("conjunction"), subordinator: class("subordinator"), relative: class("relative"),
		auxiliary: class("auxiliary"), be: class("be"), modal: class("modal"), obliging: class("obliging"), negator: class("negator"),
		filler: class("filler"), abbreviation: class("abbreviation"), takesIs: class("takes_is"), fronting: class("fronting"),
		particle: class("particle"), followsVerb: class("follows_verb"), runLabel: class("run_label"),
		doer: class("doer"), refersBack: class("refers_back"), pointer: class("pointer"), person: class("addressee"), timeWord: class("time_word"),
		contents: class("contents"), politeRequest: class("polite_request"), openList: class("open_list"),
		reporting: class("reporting"), spotting: class("spotting"), refusing: class("refusing"), neglecting: class("neglecting"),
		causing: class("causing"), helping: class("helping"), insisting: class("insisting"), running: class("running"),
		permitting: class("permitting"), forbidding: class("forbidding"), withoutIt: class("without_it"),
		carriesGerund: class("carries_gerund"), notAnOrderTo: class("not_an_order_to"), likeness: class("likeness"),
		forbiddingLabel: class("forbidding_label"), badLabel: class("bad_label"), labelNoun: class("label_noun"),
		describingLabel: class("describing_label"), exampleWord: class("example_word"), emphatic: class("emphatic"), remedy: class("remedy"),
		ours: class("ours"), anyOf: class("any_of"), stative: class("stative"), addressing: class("addressing"), staying: class("staying"),
		inspecting: class("inspecting"), sought: class("sought"), harmless: class("harmless"),
		negatorAbroad: class("negator_abroad"), lateNegatorAbroad: class("late_negator_abroad"),
	}
}
