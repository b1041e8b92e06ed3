package sweep

import (
	"github.com/sweepd/sweepd/internal/secret"
	"github.com/sweepd/sweepd/internal/workspace"
)

// conceal takes out of findings what no output may show. It comes after fingerprints, so that it changes none.
func conceal(findings []workspace.Finding) {
	for i := range findings {
		f := &findings[i]
		f.Message, f.Help = secret.Redact(f.Message), secret.Redact(f.Help)
	}
}
