package chat

import (
	"fmt"
	"strings"

	"toolchat/agent/demo"
	"toolchat/tools"
	"toolchat/ui/show"
)

const addExample = "toolchat add where 'which {{program}}' --read"

// welcome is what an empty conversation shows.
func (m *model) welcome(width int) (lines []string) {
	inUse := "None. /tools switches some on."
	if len(m.view.InUse) > 0 {
		inUse = tools.Shorten(strings.Join(ownFirst(m.view.InUse).Aliases(), ", "), 300)
	}
	texts := []*text{
		{label: "toolchat  ", marker: accent, words: show.Path(m.host.Workspace), ink: muted, gap: true},
		{words: "Tools in use", ink: strong, gap: true},
		{words: inUse, ink: muted},
		{words: "Add your own", ink: strong, gap: true},
		{words: "In another terminal; this chat picks it up:", ink: muted},
		{words: addExample},
	}
	if _, isDemo := m.view.Model.(demo.Model); isDemo {
		texts = append(texts,
			&text{words: demo.Label, ink: warn, gap: true},
			&text{label: "Try  ", marker: strong, words: "list the files\nwhat is 17.5 * 12?\nwrite hello to note.txt\nwhere sh, once you have added it"})
	}
	texts = append(texts, &text{words: "/ commands · @ files · ? help", ink: muted, gap: true})
	for _, x := range texts {
		lines = append(lines, x.lines(0, m.theme, max(width, 1))...)
	}
	return lines
}

func helpPage() dialog {
	var items []item
	section := func(title string, pairs ...string) {
		items = append(items, heading(title))
		for i := 0; i < len(pairs); i += 2 {
			items = append(items, &text{label: fmt.Sprintf("  %-25s", pairs[i]), marker: strong, words: pairs[i+1]})
		}
	}
	section("Keys",
		"Enter", "send; during a turn, queue",
		"Alt+Enter, Ctrl+J", "new line; also Shift+Enter",
		"Up, Down", "recall what you sent",
		"Ctrl+G", "write in $EDITOR",
		"@ and /", "complete a file to attach, or a command",
		"Esc", "cancel the turn",
		"PgUp, PgDn, wheel", "scroll",
		"Tab", "move to the trace, then the suggestions",
		"Alt+1 … Alt+9", "run a suggestion",
		"Ctrl+T", "hide or show the trace",
		"drag", "select and copy",
		"Ctrl+Z", "suspend",
		"Ctrl+C twice, Ctrl+D", "quit")
	var pairs []string
	for _, command := range commands() {
		pairs = append(pairs, command.name+" "+command.args, command.about)
	}
	section("Commands", pairs...)
	section("In the trace",
		"Enter", "open the call; there, / searches",
		"Space, Left, Right", "fold a sub-agent's calls",
		"x", "stop the call",
		"r, e", "run it again; edit its arguments first",
		"c, C", "copy it as a shell command; copy its output",
		"o", "open its declaration in $EDITOR")
	section("Approvals",
		"y, a, n", "once, always in this session, refuse. A letter counts only when typed alone",
		"Ctrl+Y", "once, also while you are writing")
	return newPage("Help", items)
}
