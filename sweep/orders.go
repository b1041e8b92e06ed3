package sweep

import (
	"strings"
	"sync"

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
func (c *cache) ordersAt(start workspace.Place) (orders []workspace.Order) {
	c.again(start, func(s *scanner, text workspace.Text) { orders = s.orders(text, false) })
	return orders
}

func (s *scanner) orders(text workspace.Text, isPrompt bool) (orders []workspace.Order) {
	if !isPrompt && !strings.ContainsAny(text.Content, "`~/") {
		return nil
	}
	s.orderReader.IsPrompt = isPrompt
	for _, found := range order.In(s.orderReader.Markdown(markdown.Parse(text.Content), passage.Suppress)) {
		orders = append(orders, workspace.Order{
			Command: strings.Clone(found.Command), Place: workspace.PlaceIn(text.Path, text.Text, found.Start, found.End),
			Spot: found.Spot, Optional: found.Optional, AtLoad: found.AtLoad, Kind: found.Kind,
		})
	}
	return orders
}
