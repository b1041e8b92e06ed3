package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/sweepd/sweepd/"

// layers run from the top down. A package may depend on its own layer and on those below.
var layers = []string{
	"cmd", "internal/cli", "internal/daemon systemd", "sweep", "launchaudit internal/repair", "internal/runtimes", "internal/classify", "internal/llm",
	"detectors", "triggers internal/wording/reference", "config", "internal/workspace", "reports", "internal/wording", "internal/disk", "internal/text",
}

// barred lists what a folder must not depend on although it lies below.
var barred = map[string]string{
	"launchaudit":       "internal/runtimes internal/classify internal/llm net/http",
	"internal/repair":   "internal/runtimes internal/classify internal/llm net/http",
	"internal/runtimes": "internal/llm net/http",
	"detectors":         "net/http os/exec database/sql",
}

func isUnder(path, folders string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func TestLayers(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer string) bool { return isUnder(path, layer) })
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		user := strings.TrimPrefix(paths[0], module)
		if layerOf(user) < 0 {
			t.Errorf("%s is in no layer", user)
		}
		for _, dependency := range paths[1:] {
			used, isOwn := strings.CutPrefix(dependency, module)
			if isOwn && layerOf(used) < layerOf(user) {
				t.Errorf("%s depends on %s, which lies above it", user, used)
			}
			for folder, others := range barred {
				if isUnder(user, folder) && isUnder(used, others) {
					t.Errorf("%s depends on %s", user, used)
				}
			}
		}
	}
}
