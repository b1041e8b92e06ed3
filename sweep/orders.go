package sweep

import (
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/workspace"
)

// noteOrders gives a scan its commands. Few skills are reached by a job with a policy, so a page is read again only once one is.
func (s *scanner) noteOrders(scan *workspace.Scan, text workspace.Text, owner *workspace.Item) {
	switch isOfJob := owner != nil && owner.Job != nil; {
	case text.Role != workspace.Prompt && text.Role != workspace.Note:
	case isOfJob && owner.Job.Policy != nil:
		orders := s.orders(text, true)
		scan.Orders = func() []workspace.Order { return orders }
	case !isOfJob && !text.Handed && s.cache != nil:
		c, start := s.cache, scan.Start
		scan.Orders = sync.OnceValue(func() []workspace.Order { return c.ordersAt(start) })
	}
}

// ordersAt returns the commands of the part of a page that begins at start.
func (c *cache) ordersAt(start workspace.Place) []workspace.Order {
	file, err := files.NewTracker(c.overlay).Read(start.Path, files.MaxMarkdown)
	if err != nil {
		return nil
	}
	s := c.scanner()
	defer c.scanners.Put(s)
	for _, text := range reader.ParsePage(start.Path, file).Texts(workspace.Note) {
		if at := text.Position(0); at.Line == start.Line && text.Role == workspace.Note {
			return s.orders(text, false)
		}
	}
	return nil
}

func (s *scanner) orders(text workspace.Text, isPrompt bool) (orders []workspace.Order) {
	if !strings.Contains(text.Content, "`") && !strings.Contains(text.Content, "~~~") {
		return nil
	}
	s.orderReader.IsPrompt = isPrompt
	for _, found := range order.In(s.orderReader.Markdown(markdown.Parse(text.Content), passage.Suppress)) {
		orders = append(orders, workspace.Order{
			Command: strings.Clone(found.Command), Place: workspace.PlaceIn(text.Path, text.Text, found.Start, found.End),
			Spot: found.Spot, Optional: found.Optional, AtLoad: found.AtLoad,
		})
	}
	return orders
}
