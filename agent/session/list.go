package session

import (
	"bufio"
	"bytes"
	"cmp"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A Summary describes a session.
type Summary struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Folder  string    `json:"folder"`
	Mode    string    `json:"mode"`
	Updated time.Time `json:"updated"`
	Match   string    `json:"match,omitempty"` // an excerpt, in a search
}

func (f firstLine) summary(id string, updated time.Time) Summary {
	return Summary{ID: id, Title: f.Title, Folder: f.Folder, Mode: f.Mode, Updated: updated}
}

// List returns the sessions, newest first. With a query, it returns those that
// have it, in any case, in their name, in what was said or in what a tool gave.
func (s Store) List(query string) ([]Summary, error) {
	ids, err := s.ids()
	if err != nil {
		return nil, err
	}
	query = strings.ToLower(strings.TrimSpace(query))
	list := make([]Summary, len(ids))
	inParallel(len(ids), func(i int) { list[i] = s.summarise(ids[i], query) })
	list = slices.DeleteFunc(list, func(s Summary) bool { return s.ID == "" })
	slices.SortFunc(list, func(a, b Summary) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.ID, a.ID)) })
	return list, nil
}

// summarise returns the zero Summary for a log that is empty, gone or does not match.
// One that can't be opened as a session is listed, so that it can be removed.
func (s Store) summarise(id, query string) Summary {
	path := s.path(id)
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // the flag spares four system calls
	if err != nil {
		return Summary{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return Summary{}
	}
	lines := bufio.NewScanner(file)
	chunk := int64(512) // most first lines
	if query != "" {
		chunk = min(info.Size()+1, 64<<10)
	}
	lines.Buffer(make([]byte, chunk), math.MaxInt)
	lines.Scan()
	first, err := parseFirst(path, strings.TrimPrefix(lines.Text(), "\ufeff"))
	if err != nil {
		first.Title = cmp.Or(first.Title, "(unreadable)")
	}
	summary := first.summary(id, info.ModTime())
	if query == "" {
		return summary
	}
	sign, lower := plainPart(query), []byte(nil)
	for lines.Scan() {
		if lower = lowerASCII(lower[:0], lines.Bytes()); !bytes.Contains(lower, sign) {
			continue
		}
		if summary.Match = excerpt(said(lines.Bytes()), query); summary.Match != "" {
			return summary
		}
	}
	if summary.Match = excerpt(id, query); summary.Match != "" {
		return summary
	}
	return Summary{}
}

// plainPart is the longest part of a query that JSON writes as it is, and that lowerASCII can match.
func plainPart(query string) []byte {
	parts := strings.FieldsFunc(query, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r > '~' && !unicode.Is(unicode.Lo, r) })
	return []byte(slices.MaxFunc(append(parts, ""), func(a, b string) int { return len(a) - len(b) }))
}

func lowerASCII(to, text []byte) []byte {
	to = append(to, text...)
	for i, c := range to {
		if c-'A' < 26 {
			to[i] = c | 0x20
		}
	}
	return to
}

// said is the text of a message or a result, without the cost of decoding the whole event.
func said(line []byte) string {
	switch gjson.GetBytes(line, "type").Str {
	case "message":
		return gjson.GetBytes(line, "message.content").Str
	case "tool_end":
		return gjson.GetBytes(line, "output").Str
	}
	return ""
}

// excerpt returns the text around a lower-case query, or "" if it is not there.
func excerpt(text, query string) string {
	lower := strings.ToLower(text)
	at := strings.Index(lower, query)
	if at < 0 {
		return ""
	}
	// Lowering keeps the count of characters, but not of bytes.
	const before, after = 20, 40
	runes, start := []rune(text), utf8.RuneCountInString(lower[:at])
	from, to := max(start-before, 0), min(start+utf8.RuneCountInString(query)+after, len(runes))
	around := string(runes[from:to])
	if from > 0 {
		around = "…" + around
	}
	if to < len(runes) {
		around += "…"
	}
	return oneLine(around)
}

// inParallel calls work for each number below n, on every core.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}
