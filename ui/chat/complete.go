package chat

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"toolchat/tools/files"
	"toolchat/ui/show"
)

const (
	maxOffers  = 50
	maxIndexed = 500_000
)

// completion is the list that opens above the input for / and @.
type completion struct {
	word   string // what an offer replaces
	offers []offer
	cursor int
	moved  bool

	files    []indexed
	indexing bool // a walk for this @ has begun
}

type offer struct{ word, note string }

type indexed struct {
	path, lower string
	base        int // where the file's own name starts
}

// complete finds the offers for the word at the cursor.
func (m *model) complete() tea.Cmd {
	c, before := &m.completion, m.input.beforeCursor()
	c.word, c.offers, c.cursor, c.moved = before[strings.LastIndexByte(before, ' ')+1:], nil, 0, false
	name, rest, hasArgs := strings.Cut(before, " ")
	switch isCommand := m.input.area.Line() == 0 && strings.HasPrefix(before, "/"); {
	case isCommand && !hasArgs:
		for _, command := range commands() {
			if strings.HasPrefix(command.name, name) {
				c.offers = append(c.offers, offer{command.name, command.about})
			}
		}
	case isCommand && (name == "/use" || name == "/drop" || name == "/run" && rest == c.word):
		for _, tool := range m.view.Box.Granted {
			if strings.HasPrefix(tool.Alias, c.word) && slices.Contains(m.view.InUse, tool) != (name == "/use") {
				c.offers = append(c.offers, offer{tool.Alias, tool.Description})
			}
		}
	case !isCommand && strings.HasPrefix(c.word, "@"):
		if c.offers = matchFiles(c.files, c.word[1:]); !c.indexing {
			c.indexing = true
			return m.indexFiles()
		}
		return nil
	}
	c.indexing = false
	return nil
}

func (m *model) indexFiles() tea.Cmd {
	ctx, root := m.ctx, m.host.Workspace
	return aside(func() then {
		var list []indexed
		// What cannot be read is simply not offered.
		_ = files.Walk(ctx, root, ".", func(path string, entry fs.DirEntry) error {
			if lower := strings.ToLower(path); !entry.IsDir() {
				list = append(list, indexed{path, lower, strings.LastIndexByte(lower, '/') + 1})
			}
			if len(list) == maxIndexed {
				return fs.SkipAll
			}
			return nil
		})
		return func(m *model) tea.Cmd {
			if m.completion.files = list; m.completion.indexing && !m.completion.moved {
				return m.complete()
			}
			return nil
		}
	})
}

// matchFiles offers the paths that hold the query: first those that start with it, the nearest first.
func matchFiles(list []indexed, query string) (offers []offer) {
	query = strings.ToLower(query)
	var ranks [4][]string
	for _, file := range list {
		at := strings.Index(file.lower, query)
		if at < 0 {
			continue
		}
		rank := 3
		if starts := strings.HasPrefix(file.lower[file.base:], query); starts && file.base == 0 {
			rank = 0
		} else if starts || at == 0 {
			rank = 1
		} else if at >= file.base {
			rank = 2
		}
		if len(ranks[rank]) < maxOffers {
			ranks[rank] = append(ranks[rank], file.path)
		}
	}
	for _, path := range slices.Concat(ranks[:]...) {
		if strings.Contains(path, " ") || strconv.Quote(path) != `"`+path+`"` {
			path = strconv.Quote(path)
		}
		offers = append(offers, offer{word: "@" + path})
	}
	return offers
}

// completionKey takes a key if it is the list's.
func (m *model) completionKey(name string) (cmd tea.Cmd, taken bool) {
	c := &m.completion
	n := len(c.offers)
	switch {
	case n == 0:
		return nil, false
	case name == "up" || name == "down":
		c.cursor, c.moved = (c.cursor+n+map[string]int{"up": -1, "down": 1}[name])%n, true
	case name == "esc":
		c.offers, c.indexing = nil, false
	case name == "enter" && !c.moved && (c.word == "" || slices.ContainsFunc(c.offers, func(o offer) bool { return o.word == c.word })):
		return nil, false // it is whole as it stands
	case name == "tab" || name == "enter":
		word := c.offers[c.cursor].word
		m.input.erase(utf8.RuneCountInString(c.word))
		m.input.paste(word + " ")
		if command := commandNamed(word); name == "enter" && command != nil && !strings.HasPrefix(command.args, "T") {
			return m.submit(), true
		}
		return m.complete(), true
	default:
		return nil, false
	}
	return nil, true
}

func (c *completion) view(t *theme, width, height int) (lines []string) {
	top := max(c.cursor-height+1, 0)
	offers, widest := c.offers[min(top, len(c.offers)):min(top+max(height, 0), len(c.offers))], 0
	for _, o := range offers {
		widest = max(widest, ansi.StringWidth(o.word))
	}
	for i, o := range offers {
		word, note := fit(show.Line(o.word, width), widest)+"  ", show.Line(o.note, width)
		if top+i == c.cursor {
			lines = append(lines, t.paint(chosen, fit(" › "+word+note, width)))
		} else {
			lines = append(lines, "   "+word+t.paint(muted, note))
		}
	}
	return lines
}
