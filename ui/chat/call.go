package chat

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"toolchat/agent/event"
	"toolchat/tools"
	"toolchat/ui/markdown"
	"toolchat/ui/show"
)

const (
	keptOutput = 1 << 20 // of a call's live output, head and tail
	tailLines  = 3
)

// A call is one row of the trace, and all that is known of it.
type call struct {
	*event.ToolStart
	run    *event.ToolRun
	end    *event.ToolEnd
	asking bool
	live   bool // its turn is still going
	server bool // it is no call, but a server's stderr
	output *tools.Buffer
	tail   string
	tokens int // of a sub-agent

	parent   *call
	children []*call
	folded   bool
	selected bool

	changes int
	drawn   []string
	key     rowKey
}

type rowKey struct {
	theme            *theme
	width, changes   int
	selected, folded bool
}

func (c *call) running() bool { return c.live && c.run != nil && c.end == nil }

func (c *call) write(text string) {
	const keptTail = 1000
	if c.output == nil {
		c.output = tools.NewBuffer(keptOutput)
	}
	_, _ = c.output.Write([]byte(text)) // a buffer never fails
	c.tail += text[max(len(text)-keptTail, 0):]
	c.tail = c.tail[max(len(c.tail)-keptTail, 0):]
	c.changes++
}

// state is the call's mark, the words at the end of its row, and their ink.
func (c *call) state() (mark, words string, with ink) {
	switch {
	case c.server:
		return "≡", "stderr", muted
	case c.end != nil && c.end.Refused:
		return "⊘", "not run", warn
	case c.end != nil && c.end.OK:
		return "✓", show.Millis(c.end.DurationMS), good
	case c.end != nil:
		return "✗", show.Millis(c.end.DurationMS), bad
	case !c.live && c.run != nil:
		return "✗", "interrupted", bad
	case !c.live:
		return "…", "pending", warn
	case c.asking:
		return "?", "approve?", warn
	case c.run != nil:
		return spinner(), "running " + elapsed(c.run.Time), accent
	}
	return "·", "waiting", muted
}

func spinner() string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[time.Now().UnixMilli()/pulse.Milliseconds()%int64(len(frames))])
}

func elapsed(since time.Time) string { return time.Since(since).Truncate(time.Second).String() }

func (*call) blocks() int { return 1 }

func (c *call) lines(_ int, t *theme, width int) []string {
	key := rowKey{t, width, c.changes, c.selected, c.folded}
	if key == c.key && !c.running() {
		return c.drawn
	}
	branch := ""
	for p := c.parent; p != nil; p = p.parent {
		branch = "  " + branch
	}
	under := branch + "  "
	if c.parent != nil {
		branch, under = branch+"└ ", under+"  "
	}
	mark, state, with := c.state()
	name, args := show.Line(c.Tool, width), show.Args(c.Args, width)
	if c.folded && len(c.children) > 0 {
		args = "▸ " + show.Count(len(c.children), "call")
	}
	if c.tokens > 0 && c.end != nil && width >= ansi.StringWidth(branch+name+state)+16 {
		state = show.Short(c.tokens) + " tok · " + state
	}
	if ansi.StringWidth(branch+name+state)+11 > width {
		args = ""
	}
	row := t.paint(chosen, spread(branch+mark+" "+name+"  "+args, state, width))
	if !c.selected {
		stateInk := muted
		if with == warn {
			stateInk = warn
		}
		row = spread(t.paint(faint, branch)+t.paint(with, mark)+" "+name+strings.TrimRight("  "+t.paint(muted, args), " "), t.paint(stateInk, state), width)
	}
	c.drawn, c.key = []string{row}, key
	for _, line := range c.below(width - ansi.StringWidth(under)) {
		c.drawn = append(c.drawn, under+t.paint(muted, line))
	}
	return c.drawn
}

// below is what stands under the row: the last lines of a running call, or why it failed.
func (c *call) below(width int) (lines []string) {
	if c.end != nil && !c.end.OK {
		return []string{show.Line(strings.TrimPrefix(c.end.Output, "Error: "), width)}
	}
	if c.running() {
		for line := range strings.Lines(c.tail) {
			line = strings.TrimRight(line, "\r\n")
			line = markdown.Sanitize(line[strings.LastIndexByte(line, '\r')+1:]) // a progress bar draws over itself
			if line = show.Line(line, width); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines[max(len(lines)-tailLines, 0):]
}
