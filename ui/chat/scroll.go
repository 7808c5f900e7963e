package chat

import "slices"

// An item is something to scroll through. It comes in blocks of bounded size,
// and only those in sight are drawn, so a frame costs the same however much there is.
type item interface {
	blocks() int
	lines(block int, t *theme, width int) []string
}

// A spot is one line of one block of one item.
type spot struct{ item, block, line int }

// A scroller shows items from their end, or from a spot that new text does not move.
type scroller struct {
	items  []item
	top    spot
	pinned bool // to top; else it follows the end
	// stays says that reaching the end does not mean following it.
	stays bool

	// Of the last drawing.
	theme         *theme
	width, height int
	owners        []int // the item of each line
	atEnd         bool
}

func (s *scroller) follow() { s.pinned = false }

func (s *scroller) block(at spot) []string {
	if at.block >= s.items[at.item].blocks() {
		return nil
	}
	return s.items[at.item].lines(at.block, s.theme, s.width)
}

// forward returns up to n lines from a spot with their items, and the spot after them.
func (s *scroller) forward(at spot, n int) (lines []string, owners []int, next spot) {
	for at.item < len(s.items) {
		block := s.block(at)
		for ; at.line < len(block); at.line++ {
			if len(lines) == n {
				return lines, owners, at
			}
			lines, owners = append(lines, block[at.line]), append(owners, at.item)
		}
		if at = (spot{at.item, at.block + 1, 0}); at.block >= s.items[at.item].blocks() {
			at = spot{item: at.item + 1}
		}
	}
	return lines, owners, at
}

// back returns the spot n lines before another, or the very first.
func (s *scroller) back(at spot, n int) spot {
	for n > at.line {
		n -= at.line
		if at.block > 0 {
			at.block--
		} else if at.item--; at.item >= 0 {
			at.block = max(s.items[at.item].blocks()-1, 0)
		} else {
			return spot{}
		}
		at.line = len(s.block(at))
	}
	at.line -= n
	return at
}

// draw returns at most height lines.
func (s *scroller) draw(t *theme, width, height int) (lines []string) {
	s.theme, s.width, s.height = t, max(width, 1), max(height, 0)
	var next spot
	if s.pinned && s.top.item < len(s.items) {
		s.top.line = min(s.top.line, max(len(s.block(s.top))-1, 0)) // it may have been wrapped anew
		lines, s.owners, next = s.forward(s.top, s.height)
		if s.atEnd = next.item >= len(s.items); !s.atEnd {
			return lines
		}
	}
	s.top, s.pinned, s.atEnd = s.back(spot{item: len(s.items)}, s.height), s.pinned && s.stays, true
	lines, s.owners, _ = s.forward(s.top, s.height)
	return lines
}

// scroll moves down, or up if lines is negative.
func (s *scroller) scroll(lines int) {
	if s.theme == nil || s.top.item >= len(s.items) {
		return
	}
	if s.pinned = true; lines < 0 {
		s.top = s.back(s.top, -lines)
	} else {
		_, _, s.top = s.forward(s.top, lines)
	}
}

// move acts on a scrolling key, and reports whether it was one.
func (s *scroller) move(key string) bool {
	page := max(s.height-1, 1)
	switch key {
	case "up", "down", "pgup", "pgdown":
		s.scroll(map[string]int{"up": -1, "down": 1, "pgup": -page, "pgdown": page}[key])
	case "home":
		s.top, s.pinned = spot{}, true
	case "end":
		s.top, s.pinned = spot{item: len(s.items)}, s.stays
	default:
		return false
	}
	return true
}

// reveal scrolls as little as it can to bring an item into sight.
func (s *scroller) reveal(index int) {
	switch {
	case s.theme == nil || index >= len(s.items):
	case index <= s.top.item:
		s.top, s.pinned = spot{item: index}, true
	case !slices.Contains(s.owners, index) || index == s.owners[len(s.owners)-1]:
		s.top, s.pinned = s.back(spot{item: index + 1}, s.height), true
	}
}
