package chat

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"toolchat/tools"
	"toolchat/tools/command"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

// A detail is the page of one call. It keeps up while the call runs.
type detail struct {
	page
	call    *call
	changes int
}

func newDetail(c *call) *detail { return &detail{page: *newPage("", nil), call: c, changes: -1} }

func (d *detail) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	if name := key.String(); !d.searching && len(name) == 1 && strings.ContainsAny(name, "xrecCo") {
		return m.act(d.call, name)
	}
	return d.page.key(m, key)
}

func (d *detail) view(m *model, width, height int) pane {
	c := d.call
	if d.changes != c.changes {
		d.items, d.changes = c.sections(), c.changes
	}
	mark, state, with := c.state()
	d.title = m.theme.paint(with, mark) + " " + m.theme.paint(strong, show.Line(c.Tool, 64)) + m.theme.paint(muted, " · "+state)
	d.hints = c.actions()
	return d.page.view(m, width, height)
}

func (c *call) actions() []string {
	switch {
	case c.server:
		return []string{"C", "copy"}
	case c.running():
		return []string{"x", "stop", "c", "copy command", "o", "open declaration"}
	}
	return []string{"r", "run again", "e", "edit", "c", "copy", "o", "declaration", "C", "copy output"}
}

func (c *call) sections() (items []item) {
	section := func(title string, body ...item) { items = append(append(items, heading(title)), body...) }
	body := func(words string) []item { return paragraphs(words, text{label: "  "}) }
	fact := func(label, words string) {
		if words != "" {
			items = append(items, &text{label: fmt.Sprintf("%-10s", label), marker: muted, words: words})
		}
	}
	fact("Declared", show.Path(c.Source.String()))
	fact("Effect", string(c.Effect))
	fact("Agent", c.Agent)
	if c.tokens > 0 {
		fact("Tokens", show.Short(c.tokens))
	}
	if c.run != nil {
		fact("Allowed", "because "+c.run.Allowed)
	}
	if c.Broken != "" {
		section("Arguments, as the model sent them", paragraphs(c.Broken, text{label: "  ", exact: true})...)
	}
	if len(c.Args) > 0 {
		section("Arguments")
		for _, name := range slices.Sorted(maps.Keys(c.Args)) {
			value, label := c.Args.String(name), "  "+show.Line(name, 30)+": "
			if strings.Contains(value, "\n") || len(value) > 1000 {
				items = append(append(items, &text{label: label, marker: muted}), paragraphs(value, text{label: "    ", exact: true})...)
			} else {
				items = append(items, &text{label: label, marker: muted, words: value, exact: true})
			}
		}
	}
	if c.Preview.Text != "" && !strings.HasPrefix(c.Preview.Text, c.Tool+" {") {
		section("What runs", preview(c.Preview, "  ")...)
	}
	if c.output != nil {
		limit := keptOutput
		if c.running() {
			limit /= 16 // it is laid out again with each frame
		}
		section("Output", body(c.output.Text(limit))...)
	}
	if c.end != nil && c.output == nil {
		section("Output, as the model saw it", body(c.end.Output)...)
	} else if c.end != nil {
		section("What the model saw", body(c.end.Output)...)
	}
	return items
}

// act does to a call what a key of the trace asks.
func (m *model) act(c *call, key string) tea.Cmd {
	switch {
	case key == "C" && c.output != nil:
		return m.copy(c.output.String(), "the output")
	case key == "C" && c.end != nil:
		return m.copy(c.end.Output, "the output")
	case c.server:
	case key == "x" && c.running() && c.run.Stop != nil:
		c.run.Stop()
	case key == "x":
		return m.say("That call is not running.")
	case key == "c":
		line := c.Preview.Shell
		if line == "" || markdown.Sanitize(line) != line { // JSON can spell out what a clipboard must not hold
			line = command.Quote("toolchat", "call", c.Tool, "--args", string(show.SafeJSON(m.given(c).JSON())))
		}
		return m.copy(line, "the command")
	case key == "o":
		return m.openDeclaration(c)
	case key == "r" || key == "e":
		return m.runAgain(c, key == "e")
	}
	return nil
}

// given is the call's arguments without those that its tool now fixes.
func (m *model) given(c *call) tools.Args {
	if tool := m.view.Box.All.Find(c.Tool); tool != nil {
		return tool.Unfixed(c.Args)
	}
	return c.Args
}

func (m *model) runAgain(c *call, edit bool) tea.Cmd {
	if m.turn != nil {
		return m.say("Wait for the turn to end, or cancel it with Esc in the input.")
	}
	m.dialogs = nil
	if m.setFocus(onInput); !m.reload() {
		return nil
	}
	run := m.host.Run
	if c.Agent != "" { // a sub-agent's tools need only be granted
		run = m.host.RunGranted
	}
	if tool := m.view.Box.Granted.Find(c.Tool); tool != nil && edit && len(tool.Params()) > 0 {
		return m.open(m.argumentForm(tool, m.given(c), run))
	}
	return m.direct(run, c.Tool, m.given(c), false) // one key is no approval of a write
}

func (m *model) openDeclaration(c *call) tea.Cmd {
	source := c.Source
	if tool := m.view.Box.All.Find(c.Tool); tool != nil {
		source = tool.Source // it may have moved since
	}
	if source.File == "" || source.File == "starter" {
		return m.fail(errors.New(c.Tool + " is not declared in a file of yours; a tool of the same name in your tools.toml replaces it"))
	}
	return m.edit(source.File, source.Line, func(m *model) tea.Cmd {
		if m.turn == nil {
			m.reload()
		}
		return nil
	})
}
