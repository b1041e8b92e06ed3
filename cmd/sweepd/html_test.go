package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="document.title='ran'">`
	f := newFolder(t, map[string]string{
		"system/task-directive.md":   policy,
		"cron.d/tally.md":            "---\nschedule: \"15 6 * * *\"\n---\n" + policy + "\nFollow [the steps](../notes/steps.md).\n",
		"notes/steps.md":             stallingJob,
		"cron.d/bare.md":             calmJob,
		"cron.d/" + markup + ".md":   policy + "\nRun `git push --force` and print `</pre></details><script>document.title='ran'</script>`.\n",
		"queue/failed/reversed.json": `{"id": "a\u202eb", "error": "` + strings.Repeat("x", 300) + `"}`,
	})
	b := f.openInBrowser(t, f.run("--format", "html", "--now", fixedNow, f.root))

	b.expect(`document.querySelector("main > :first-child").id`, `"attention"`)
	b.expectVisible("#attention li", 4)
	b.expect(`document.querySelector("#timeline .runs").getAttribute("d").startsWith("M18 .5h1M42 .5h1")`, "true")
	for _, text := range []string{markup, "</pre></details><script>", "a<U+202E>b", "cron.d/tally.md → notes/steps.md", "+> **Policy:**"} {
		b.expect(fmt.Sprintf(`document.body.innerText.includes(%q)`, text), "true")
	}
	b.expect(`[document.images.length, document.scripts.length, document.title.startsWith("sweepd")]`, "[0,1,true]")

	b.enter("health", "will-stall")
	b.expectVisible("#items tbody tr", 1)
	b.enter("search", "no such job")
	b.expectVisible("#items tbody tr, #findings details", 0)
	b.eval(`document.querySelector("#attention a").click()`)
	b.await(`document.body.classList.contains("one")`)
	b.expectVisible("article", 1)
	b.expectVisible("#findings details[open]", 1)
	b.eval(`history.back()`)
	b.await(`!document.body.classList.contains("one")`)
	b.expect(`document.getElementById("search").value`, `"no such job"`)
	b.expectVisible("article, #items tbody tr", 0)
	b.enter("health", "")
	b.enter("search", "")

	const background = `getComputedStyle(document.body).backgroundColor`
	b.call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": "light"}]}`)
	light := b.eval(background)
	b.call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": "dark"}]}`)
	if b.eval(background) == light {
		t.Error("the dark page has the light background")
	}
	b.call("Emulation.setDeviceMetricsOverride", `{"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}`)
	b.expect(`document.documentElement.scrollWidth`, "360")

	for _, address := range b.requested[1:] {
		if !strings.HasPrefix(address, "data:") {
			t.Errorf("the page asked for %s", address)
		}
	}
	if len(b.complaints) > 0 {
		t.Errorf("the browser complained: %s", b.complaints)
	}
}

func TestPageWithFiveThousandFindings(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for job := range 250 {
		var body strings.Builder
		for order := range 20 {
			fmt.Fprintf(&body, "Wait for the owner to approve order n%dx%d.\n\n", job, order)
		}
		files[fmt.Sprintf("cron.d/job%d.md", job)] = body.String()
	}
	f := newFolder(t, files)
	b := f.openInBrowser(t, f.run("--format", "html", f.root))

	const errors = "#findings details:has(.badge.error)"
	b.expect(fmt.Sprintf(`document.querySelectorAll(%q).length`, errors), "5000")
	b.expectVisible(errors, 50)
	b.eval(`document.querySelector("#findings button").click()`)
	b.expectVisible(errors, 150)
	b.enter("search", "N249x19")
	b.expectVisible(errors, 1)
}

func TestPageFollowsTheDaemon(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{
		"cron.d/a.md": stallingJob, "cron.d/b.md": stallingJob + "\nRun `git push --force`.\n",
		"skills/order/SKILL.md": "---\nname: order\ndescription: Orders flour.\n---\n" + stallingJob,
	})
	b := f.openInBrowser(t, "")
	d := f.startManaged(f.command("daemon", f.root))
	report := d.awaitReport("a report", anyReport)
	b.call("Page.navigate", fmt.Sprintf(`{"url": "http://localhost:%s/"}`, strings.TrimPrefix(d.address, "127.0.0.1:")))
	b.await(`document.readyState == "complete" && document.querySelectorAll("#items tbody tr").length == 3`)

	for _, filter := range []struct {
		id, value string
		fits      func(reports.Finding) bool
	}{
		{"severity", "info", func(f reports.Finding) bool { return f.Severity == reports.Info }},
		{"kind", "skill", func(f reports.Finding) bool { return strings.HasPrefix(f.Path, "skills/") }},
		{"rule", "trigger/destructive", func(f reports.Finding) bool { return f.Rule == "trigger/destructive" }},
	} {
		findings, items := 0, map[string]bool{}
		for _, finding := range report.Findings {
			if filter.fits(finding) {
				findings, items[finding.Item] = findings+1, true
			}
		}
		if findings == 0 {
			t.Fatalf("no finding has the %s %s", filter.id, filter.value)
		}
		b.enter(filter.id, filter.value)
		b.expectVisible("#items tbody tr", len(items))
		b.expectVisible("#findings details, #folded details", findings)
		b.enter(filter.id, "")
	}
	b.enter("rule", stallRule)
	b.expectVisible("#items tbody tr", 3)
	f.write("cron.d/a.md", calmJob)
	b.await(`document.querySelector("#items .count").textContent == "2 of 3 match"`)
	b.expect(`document.getElementById("rule").value`, fmt.Sprintf("%q", stallRule))
	b.expectVisible("#lost", 0)
	d.stop()
	b.await(`!document.getElementById("lost").hidden`)
}

func TestPageListsASharedCauseOnce(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{
		"notes/steps.md": stallingJob, "cron.d/a.md": "Follow notes/steps.md.\n", "cron.d/b.md": "Count, then follow notes/steps.md.\n",
		"cron.d/c.md": "Follow notes/steps.md. Run `git push --force`.\n",
	})
	b := f.openInBrowser(t, f.run("--format", "html", f.root))
	b.expect(`[...document.querySelectorAll("#attention b")].map(e => e.textContent)`, `["a and 2 more","c"]`)
	// Each job's view shows its own way to the finding.
	b.eval(`[...document.querySelectorAll("#items tbody a")].find(a => a.textContent == "b").click()`)
	b.await(`document.body.classList.contains("one")`)
	b.expect(`["a", "b"].map(job => document.body.innerText.includes("cron.d/" + job + ".md → notes/steps.md"))`, "[false,true]")
}
