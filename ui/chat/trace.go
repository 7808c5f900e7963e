package chat

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"toolchat/agent/event"
	"toolchat/tools"
	"toolchat/ui/show"
)

// keptOutputs is how many calls keep more output than the model was given.
const keptOutputs = 20

// The trace is the pane that lists every call, sub-agents' as a tree.
type trace struct {
	scroller
	roots  []*call
	byID   map[string]*call
	open   []*call // with no result yet
	large  []*call // that hold their whole output, oldest first
	count  int
	stale  bool // items must be made again from roots
	hidden bool
	cursor *call
}

func (t *trace) add(c *call) {
	if t.byID == nil {
		t.byID = map[string]*call{}
	}
	if t.byID[c.ID] = c; c.Parent != "" {
		c.parent = t.byID[c.Parent]
	}
	if c.parent != nil {
		c.parent.children, t.stale = append(c.parent.children, c), true
		c.parent.changes++
		return
	}
	t.roots, t.items = append(t.roots, c), append(t.items, c)
}

func (t *trace) start(e *event.ToolStart) {
	c := t.byID[e.ID]
	if c == nil { // else it was deferred, and starts again
		c = &call{ToolStart: e}
		t.add(c)
		t.count++
	}
	c.ToolStart, c.live, t.open = e, true, append(t.open, c)
	c.changes++
}

// change updates a call, if the trace has it.
func (t *trace) change(id string, update func(*call)) {
	if c := t.byID[id]; c != nil {
		update(c)
		c.changes++
	}
}

func (t *trace) finish(e *event.ToolEnd) {
	t.change(e.ID, func(c *call) {
		if c.end, c.asking, c.tail = e, false, ""; c.run != nil {
			c.run = c.run.Past()
		}
		t.open = slices.DeleteFunc(t.open, func(other *call) bool { return other == c })
		if c.output == nil || c.output.Size() <= int64(len(e.Output)) || c.tokens > 0 {
			c.output = nil
		} else if t.large = append(t.large, c); len(t.large) > keptOutputs {
			t.large[0].output, t.large = nil, t.large[1:]
		}
	})
}

// spend counts a sub-agent's tokens on the calls that led to it.
func (t *trace) spend(parent string, usage tools.Usage) {
	for c := t.byID[parent]; c != nil; c = c.parent {
		c.tokens += usage.Total
		c.changes++
	}
}

// rest marks the calls that their turn left without a result.
func (t *trace) rest() {
	for _, c := range t.open {
		c.live, c.asking = false, false
		c.changes++
	}
	t.open = nil
}

func (t *trace) rows() []item {
	var walk func([]*call)
	walk = func(calls []*call) {
		for _, c := range calls {
			if t.items = append(t.items, c); !c.folded {
				walk(c.children)
			}
		}
	}
	if t.stale {
		t.items, t.stale = t.items[:0], false
		walk(t.roots)
	}
	return t.items
}

// choose moves the cursor to a row, or takes it away if index is negative.
func (t *trace) choose(index int) {
	if t.cursor != nil {
		t.cursor.selected, t.cursor = false, nil
	}
	if rows := t.rows(); index >= 0 && len(rows) > 0 {
		index = min(index, len(rows)-1)
		t.cursor = rows[index].(*call)
		t.cursor.selected = true
		t.reveal(index)
	} else {
		t.follow()
	}
}

func (t *trace) index(c *call) int { return slices.Index(t.rows(), item(c)) }

func (t *trace) view(th *theme, width, height int, focused bool) []string {
	title, count := th.paint(strong, "Trace"), show.Count(t.count, "call")
	if focused {
		title = th.paint(accent, "Trace")
	} else if t.count > 0 && width >= 28 {
		count += " · Tab"
	}
	if len(t.rows()) == 0 {
		return []string{title, th.paint(muted, fit("Each call shows here.", width))}
	}
	return append([]string{spread(title, th.paint(muted, count), width)}, t.draw(th, width, height-1)...)
}

func (m *model) traceKey(key tea.KeyPressMsg) tea.Cmd {
	t := &m.trace
	c, at, page := t.cursor, t.index(t.cursor), max(t.height-1, 1)
	moves := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page, "home": -at, "g": -at, "end": len(t.items), "G": len(t.items)}
	switch name := key.String(); name {
	case "esc", "q":
		m.setFocus(onInput)
	case "enter":
		return m.open(newDetail(c))
	case "left", "h", "right", "l", "space":
		if closing := name == "left" || name == "h"; closing && c.parent != nil && (c.folded || len(c.children) == 0) {
			t.choose(t.index(c.parent))
		} else {
			c.folded, t.stale = closing || name == "space" && !c.folded, true
		}
	default:
		if by, ok := moves[name]; ok {
			t.choose(max(at+by, 0))
			return nil
		}
		return m.act(c, name)
	}
	return nil
}
