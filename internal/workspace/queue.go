package workspace

import (
	"github.com/sweepd/sweepd/internal/text/tree"
)

// QueueParts are a queue item's record and the objects in it that may hold its fields.
func QueueParts(record *tree.Node) []*tree.Node {
	return []*tree.Node{record, record.Get("context"), record.Get("spawn_params"), record.Get("payload"), record.Get("constraints")}
}

// PromptKeys are the names under which queues keep the text for an agent.
var PromptKeys = []string{"prompt", "description", "instructions", "body", "content", "task", "message", "text", "payload"}

// QueuePrompt returns the first such text, or nil.
func QueuePrompt(record *tree.Node) *tree.Node {
	for _, part := range QueueParts(record) {
		for _, key := range PromptKeys {
			if text := part.Get(key); text.String() != "" {
				return text
			}
		}
	}
	return nil
}
