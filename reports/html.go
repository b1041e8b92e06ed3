package reports

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/printable"
)

var (
	//go:embed html_page.tmpl
	pageSource string
	//go:embed html_page.css
	pageStyle string
	//go:embed html_page.js
	pageScript string
)

// pageTemplate is parsed on first use, so that other commands do not pay for it.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		// The template escapes markup; text also shows the characters that hide or reorder what is around them.
		"text":     printable.Line,
		"join":     strings.Join,
		"contains": strings.Contains,
		"plural":   plural,
		"runTime":  runTime,
		"jobNames": jobNames,
		"stepTone": Step.severity,
		"diff":     diffLines,
		"tone":     Health.severity,
		"style":    func() template.CSS { return template.CSS(pageStyle) },
		"script":   func() template.JS { return template.JS(pageScript) },
		"policy":   pagePolicy,
		"pageSize": func() int { return pageSize },
	}).Parse(pageSource))
})

// WriteHTML writes the report as one page that needs nothing else.
func WriteHTML(w io.Writer, v *View) error {
	return buffered(w, func(w *bufio.Writer) error { return pageTemplate().Execute(w, newPage(v)) })
}

// pagePolicy lets the browser use the page's own style and script, and lets a served page ask for the next one.
func pagePolicy(revision string) string {
	connect := "'none'"
	if revision != "" {
		connect = "'self'"
	}
	hash := func(content string) string {
		sum := sha256.Sum256([]byte(content))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; connect-src %s; "+
		"style-src 'sha256-%s'; script-src 'sha256-%s'", connect, hash(pageStyle), hash(pageScript))
}

type diffLine struct{ Class, Text string }

func diffLines(diff string) (lines []diffLine) {
	classes := map[byte]string{'+': "added", '-': "removed", '@': "quiet"}
	inHunks := false
	for line := range strings.Lines(printable.Lines(diff)) {
		class := "quiet"
		if inHunks = inHunks || line[0] == '@'; inHunks {
			class = classes[line[0]]
		}
		lines = append(lines, diffLine{class, strings.TrimRight(line, "\r\n")})
	}
	return lines
}
