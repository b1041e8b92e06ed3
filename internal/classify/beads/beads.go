// Package beads reads and labels issues in the Beads tracker through its bd command.
package beads

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/secret"
)

// A call takes about half a second, but bd waits for a database that another process holds.
const callTimeout = 2 * time.Minute

// Bead is one issue. bd leaves out the fields that are empty.
type Bead struct {
	ID                 string   `json:"id"`
	Title              string   `json:"title"`
	Description        string   `json:"description"`
	Design             string   `json:"design"`
	AcceptanceCriteria string   `json:"acceptance_criteria"`
	Notes              string   `json:"notes"`
	Labels             []string `json:"labels"`
}

// Text is the whole bead, for a reader.
func (b *Bead) Text() string {
	var parts []string
	for _, part := range [][2]string{
		{"Title: ", b.Title}, {"", b.Description}, {"Design: ", b.Design}, {"Acceptance criteria: ", b.AcceptanceCriteria}, {"Notes: ", b.Notes},
	} {
		if strings.TrimSpace(part[1]) != "" {
			parts = append(parts, part[0]+part[1])
		}
	}
	return strings.Join(parts, "\n\n")
}

// Show returns the bead that id, or a unique fragment of it, names.
func Show(ctx context.Context, id string) (*Bead, error) {
	found, err := query(ctx, withOperands("show", []string{id}, "--json"))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 || found[0].ID == "" {
		return nil, fmt.Errorf("bd found no bead %q", id)
	}
	return &found[0], nil
}

// Newest returns the limit newest beads, closed ones included.
func Newest(ctx context.Context, limit int) ([]Bead, error) {
	return query(ctx, []string{"list", "--all", "--json", "--limit", strconv.Itoa(limit), "--sort", "created"})
}

// Tag adds a label to the bead with exactly this id.
func Tag(ctx context.Context, id, label string) error {
	_, err := run(ctx, withOperands("tag", []string{id, label}))
	return err
}

// Relabel adds one label and removes others in a single write.
func Relabel(ctx context.Context, id, add string, remove []string) error {
	if len(remove) == 0 {
		return Tag(ctx, id, add)
	}
	flags := []string{"--add-label", add}
	for _, label := range remove {
		flags = append(flags, "--remove-label", label)
	}
	_, err := run(ctx, withOperands("update", []string{id}, flags...))
	return err
}

// withOperands keeps an id that starts with a dash from being read as a flag.
func withOperands(command string, operands []string, flags ...string) []string {
	if strings.HasPrefix(operands[0], "-") {
		return slices.Concat([]string{command}, flags, []string{"--"}, operands)
	}
	return slices.Concat([]string{command}, operands, flags)
}

func query(ctx context.Context, args []string) ([]Bead, error) {
	output, err := run(ctx, args)
	if err != nil {
		return nil, err
	}
	records, err := parseList(string(output))
	if err != nil {
		return nil, fmt.Errorf("bd %s did not print a JSON list of beads: %w", args[0], err)
	}
	return beadsOf(records), nil
}

// run calls bd in the working directory, from which it finds its database.
func run(ctx context.Context, args []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	program := cmp.Or(os.Getenv("BD_PATH"), "bd")
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second
	output, err := command.Output()
	failed, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("bd %s did not finish: %w", args[0], ctx.Err())
	case !ran:
		return nil, fmt.Errorf("cannot run bd: %w; install Beads, set BD_PATH, or use --file", err)
	}
	said := cmp.Or(string(bytes.TrimSpace(failed.Stderr)), string(bytes.TrimSpace(output)), failed.Error())
	return nil, fmt.Errorf("bd %s failed: %s", args[0], secret.Redact(said))
}
