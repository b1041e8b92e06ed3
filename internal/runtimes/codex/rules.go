package codex

import (
	"errors"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/workspace"
)

// decisions run from the mildest to the strictest.
var decisions = []string{"allow", "prompt", "forbidden"}

// prefixRule is a call of prefix_rule. Each place of its pattern lists the words that may stand there.
type prefixRule struct {
	pattern        [][]string
	decision, path string
}

func (r prefixRule) matches(command []string) bool {
	for i, choices := range r.pattern {
		if i >= len(command) || !slices.Contains(choices, command[i]) {
			return false
		}
	}
	return true
}

// rulesFile is parsed and never run, so only literal rules are known.
type rulesFile struct {
	rules      []prefixRule
	isComputed bool
	fault      *workspace.Place
}

func readRules(tracker *files.Tracker, path string) (found rulesFile) {
	file, err := tracker.Read(path, files.MaxMarkdown)
	if err != nil {
		return rulesFile{isComputed: true}
	}
	parsed, err := (&syntax.FileOptions{}).Parse(path, file.Text, 0)
	if broken := (syntax.Error{}); errors.As(err, &broken) {
		// Codex's dialect has f-strings and type annotations, which this parser lacks.
		if strings.Contains(file.Text, ` f"`) || strings.Contains(file.Text, "def ") {
			return rulesFile{isComputed: true}
		}
		return rulesFile{fault: &workspace.Place{Path: path, Line: int(broken.Pos.Line), Column: max(int(broken.Pos.Col), 1)}}
	} else if err != nil {
		return rulesFile{isComputed: true}
	}
	for _, statement := range parsed.Stmts {
		name, call := callIn(statement)
		if name == "host_executable" {
			continue
		}
		rule, isLiteral := literalRule(call)
		switch {
		case name != "prefix_rule" || !isLiteral:
			found.isComputed = true
		case len(rule.pattern) == 0 || !slices.Contains(decisions, rule.decision):
			found.fault = &workspace.Place{Path: path, Line: int(call.Lparen.Line), Column: 1}
		default:
			rule.path = path
			found.rules = append(found.rules, rule)
		}
	}
	return found
}

func callIn(statement syntax.Stmt) (string, *syntax.CallExpr) {
	if expression, ok := statement.(*syntax.ExprStmt); ok {
		if call, ok := expression.X.(*syntax.CallExpr); ok {
			return nameOf(call.Fn), call
		}
	}
	return "", &syntax.CallExpr{}
}

func nameOf(e syntax.Expr) string {
	if name, ok := e.(*syntax.Ident); ok {
		return name.Name
	}
	return ""
}

func literalRule(call *syntax.CallExpr) (rule prefixRule, ok bool) {
	rule.decision = "allow"
	for i, value := range call.Args {
		key := []string{"pattern", "decision", ""}[min(i, 2)]
		if pair, isNamed := value.(*syntax.BinaryExpr); isNamed && pair.Op == syntax.EQ {
			key, value = nameOf(pair.X), pair.Y
		}
		switch list, isList := value.(*syntax.ListExpr); {
		case key == "decision":
			texts := literals(value)
			if len(texts) != 1 {
				return rule, false
			}
			rule.decision = texts[0]
		case key == "pattern" && !isList:
			return rule, false
		case key == "pattern":
			for _, place := range list.List {
				rule.pattern = append(rule.pattern, literals(place))
			}
		}
	}
	return rule, !slices.ContainsFunc(rule.pattern, func(choices []string) bool { return choices == nil })
}

// literals reads a string or a list of strings. It is nil for anything else.
func literals(e syntax.Expr) (texts []string) {
	entries := []syntax.Expr{e}
	if list, ok := e.(*syntax.ListExpr); ok {
		entries = list.List
	}
	for _, entry := range entries {
		literal, ok := entry.(*syntax.Literal)
		if !ok || literal.Token != syntax.STRING {
			return nil
		}
		texts = append(texts, literal.Value.(string))
	}
	return texts
}
