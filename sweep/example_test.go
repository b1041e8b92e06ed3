package sweep_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/sweep"
)

func newSweeper() *sweep.Sweeper {
	cfg, err := config.Load(config.Request{Roots: []string{"../examples/workspace"}})
	if err != nil {
		log.Fatal(err)
	}
	sweeper, err := sweep.New(cfg)
	if err != nil {
		log.Fatal(err)
	}
	return sweeper
}

func ExampleSweeper_Run() {
	result, err := newSweeper().Run(context.Background(), sweep.Request{Now: time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)})
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range result.Report.Items {
		if item.ID == "stock-report" {
			fmt.Println(item.Path, item.Health)
		}
	}
	// Output: cron.d/daily/stock-report.md will-stall
}

func ExampleSweeper_Gate() {
	candidate := sweep.Candidate{File: "new.md", Content: []byte("Count the till, then wait for my approval.\n")}
	verdict, err := newSweeper().Gate(context.Background(), sweep.Request{}, []sweep.Candidate{candidate})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("accepted:", verdict.Accepted)
	for _, finding := range verdict.Findings {
		fmt.Println(finding.Rule)
	}
	// Output:
	// accepted: false
	// stall/waits-for-person
}

// houseStyle stands where a model would.
type houseStyle struct{}

func (houseStyle) Review(_ context.Context, body string) ([]sweep.Concern, error) {
	const phrase = "clear the decks"
	start := strings.Index(body, phrase)
	if start < 0 {
		return nil, nil
	}
	return []sweep.Concern{{Rule: "trigger/destructive", Start: start, End: start + len(phrase), Reason: "here that means wiping the shelves"}}, nil
}

func ExampleReviewer() {
	candidate := sweep.Candidate{File: "new.md", Content: []byte("At closing time, clear the decks.\n")}
	verdict, err := newSweeper().Gate(context.Background(), sweep.Request{Reviewer: houseStyle{}}, []sweep.Candidate{candidate})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range verdict.Findings {
		if finding.Source == "model" {
			fmt.Println(finding.Rule, finding.Match)
		}
	}
	// Output: trigger/destructive clear the decks
}
