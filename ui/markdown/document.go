// Package markdown streams a model's Markdown to terminal lines, and makes
// untrusted text safe to draw.
//
// Text is split, a line at a time, into blocks of bounded size, so a frame
// costs the same however long the answer is. Glamour styles the text and code
// of a block. Wrapping, indents and table columns are laid out here, because
// they must carry on from one block to the next.
package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxLine is the most of one line that is taken at a time.
const maxLine = 4096

// Document is Markdown that arrives in pieces. The zero value is ready to use.
// It is not safe for concurrent use, and must not be copied once appended to.
type Document struct {
	source   strings.Builder
	taken    int // bytes of source given to the splitter
	split    splitter
	views    []view // one for each settled block
	tail     view
	finished bool
}

// view is a block as one renderer drew it.
type view struct {
	by    *Renderer
	lines []string
	seam  seam
}

// Append adds text to the end, without rendering. After Finish it does nothing.
func (d *Document) Append(text string) {
	if d.finished || text == "" {
		return
	}
	d.source.WriteString(text)
	d.tail = view{}
	for seen := d.source.Len() - len(text); ; seen = max(seen, d.taken) {
		source := d.source.String()
		limit := min(len(source), d.taken+maxLine)
		if i := strings.IndexByte(source[seen:limit], '\n'); i >= 0 {
			d.split.line(source[d.taken:seen+i], false)
			d.taken = seen + i + 1
		} else if limit-d.taken == maxLine {
			part := cutLine(source[d.taken:limit])
			d.split.line(part, true)
			d.taken += len(part)
		} else {
			return
		}
	}
}

// cutLine shortens the start of an overlong line to where markup is least
// likely to be open.
func cutLine(s string) string {
	half := len(s) / 2
	for _, end := range [...]string{". ", "。", " "} {
		if i := strings.LastIndex(s[half:], end); i >= 0 {
			return s[:half+i+len(end)]
		}
	}
	n := len(s) - 1
	for n > len(s)-utf8.UTFMax && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Finish says that no more text comes, which settles every block.
func (d *Document) Finish() {
	if d.finished {
		return
	}
	n := d.Len()
	d.finished, d.tail = true, view{}
	d.split.finish(d.Text()[d.taken:])
	if len(d.split.done) < n {
		d.split.done = append(d.split.done, block{})
	}
}

// Len returns the number of blocks, the open tail included. It never shrinks.
func (d *Document) Len() int {
	if d.finished || d.source.Len() == 0 {
		return d.Settled()
	}
	return d.Settled() + 1
}

// Settled returns how many leading blocks can no longer change.
func (d *Document) Settled() int { return len(d.split.done) }

// Text returns the source as it was appended, not sanitised.
func (d *Document) Text() string { return d.source.String() }

// Block returns the lines of block i, which may be none; the caller must not
// change them. Each fits the renderer's width and closes its own styles. A block
// starts with the blank line, if any, that parts it from the one before.
func (d *Document) Block(i int, r *Renderer) []string {
	if i < d.Settled() {
		return d.view(i, r).lines
	}
	if d.tail.by != r {
		d.tail = d.drawTail(r)
	}
	return d.tail.lines
}

func (d *Document) view(i int, r *Renderer) view {
	if missing := d.Settled() - len(d.views); missing > 0 {
		d.views = append(d.views, make([]view, missing)...)
	}
	if d.views[i].by != r {
		b := d.split.done[i]
		lines, seam := r.draw(b, d.seamBefore(b, i, r), false)
		d.views[i] = view{r, slices.Clip(lines), seam}
	}
	return d.views[i]
}

// seamBefore returns what b, which is block i, takes over from the one before.
func (d *Document) seamBefore(b block, i int, r *Renderer) seam {
	if !b.follows || i == 0 {
		return seam{}
	}
	return d.view(i-1, r).seam
}

// drawTail draws what a copy of the splitter would settle if the text ended here.
func (d *Document) drawTail(r *Renderer) view {
	rest := d.Text()[d.taken:]
	for n := 1; n < utf8.UTFMax && n <= len(rest); n++ {
		if !utf8.FullRuneInString(rest[len(rest)-n:]) {
			rest = rest[:len(rest)-n]
			break
		}
	}
	// Markers alone don't yet say what they begin, and would flicker.
	if strings.Trim(rest, " \t-+*=#`~|:>") == "" {
		rest = ""
	}
	split := d.split.fork()
	split.finish(rest)
	tail := view{by: r}
	for i, b := range split.done {
		if i == 0 || !b.follows {
			tail.seam = d.seamBefore(b, d.Settled(), r)
		}
		var lines []string
		lines, tail.seam = r.draw(b, tail.seam, true)
		tail.lines = append(tail.lines, lines...)
	}
	return tail
}
