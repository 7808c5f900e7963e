package show

import (
	"strings"

	"toolchat/agent/load"
	"toolchat/ui/markdown"
)

// Review is what trusting a project would let happen, with nothing in it hidden.
func Review(snapshot *load.Snapshot) string {
	text, items := Path(snapshot.Project.Path)+" declares:\n", snapshot.Review()
	for _, item := range items {
		text += "\n  " + item.Title + "\n      " + strings.ReplaceAll(item.Detail, "\n", "\n      ")
	}
	if len(items) == 0 {
		text += "\n  nothing that runs"
	}
	return markdown.Reveal(text)
}
