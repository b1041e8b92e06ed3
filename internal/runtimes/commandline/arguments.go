package commandline

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// Arguments are a call's words as its CLI divides them, with the script's variables filled in.
type Arguments struct {
	Flags    []Flag
	Operands []string
	// Open is true when a word that is only known at run time may hold more flags.
	Open bool
}

// Flag is a flag and the words that it takes.
type Flag struct {
	Name   string
	Values []string
}

// ArgumentsOf divides the words of a call.
func (s Script) ArgumentsOf(call Call) (a Arguments) {
	args := s.filledIn(call.Args)
	for i := 0; i < len(args); i++ {
		name, value, attached := strings.Cut(args[i], "=")
		flag := Flag{Name: name}
		switch {
		case !strings.HasPrefix(name, "-") || name == "-":
			a.Operands = append(a.Operands, args[i])
			continue
		case name == "--":
			a.Operands = append(a.Operands, args[i+1:]...)
			return a
		case attached:
			flag.Values = []string{value}
		case words.Listed(call.CLI.Variadic, name):
			for ; i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"); i++ {
				flag.Values = append(flag.Values, args[i+1])
			}
		case words.Listed(call.CLI.Valued+" "+call.CLI.PromptFlags, name) && i+1 < len(args):
			i++
			flag.Values = []string{args[i]}
		}
		a.Flags = append(a.Flags, flag)
	}
	// One operand is the prompt, whatever it holds.
	rest := slices.DeleteFunc(slices.Clone(a.Operands), func(word string) bool { return words.Listed(call.CLI.Headless, word) })
	hasPromptBeside := len(rest) > 1 || a.Has(call.CLI.PromptFlags) || call.HasInput()
	a.Open = slices.ContainsFunc(rest, func(word string) bool {
		isList := strings.Contains(word, "@") && !strings.Contains(word, " ")
		isSecondValue := hasPromptBeside && !strings.HasPrefix(word, "$(")
		return strings.HasPrefix(word, "$") && (isList || isSecondValue)
	})
	return a
}

func (s Script) filledIn(args []shell.Word) (filled []string) {
	for _, arg := range args {
		value, isVariable := s.Variable(arg.Text)
		if !isVariable || !strings.HasPrefix(value.Text, "-") {
			filled = append(filled, strings.Clone(value.Text))
			continue
		}
		filled = append(filled, strings.Fields(strings.Clone(value.Text))...)
	}
	return filled
}

// HasInput reports whether the call is given something on its standard input.
func (call Call) HasInput() bool {
	isPiped := slices.ContainsFunc(call.FedBy, func(c *shell.Command) bool { return c.End <= call.Start })
	return isPiped || call.Input != nil || len(call.Reads) > 0 && call.Reads[0].Text != "/dev/null"
}

// Has reports whether one of the listed flags is given.
func (a Arguments) Has(list string) bool {
	return slices.ContainsFunc(a.Flags, func(flag Flag) bool { return words.Listed(list, flag.Name) })
}

// Values returns all that the listed flags are given.
func (a Arguments) Values(list string) (values []string) {
	for _, flag := range a.Flags {
		if words.Listed(list, flag.Name) {
			values = append(values, flag.Values...)
		}
	}
	return values
}

// Value returns the last of Values, or "".
func (a Arguments) Value(list string) string {
	if values := a.Values(list); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsOpen reports whether one of the listed flags has a value that is only known at run time.
func (a Arguments) IsOpen(list string) bool {
	return slices.ContainsFunc(a.Values(list), func(value string) bool { return strings.HasPrefix(value, "$") })
}
