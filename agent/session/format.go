package session

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"toolchat/agent/event"
	"toolchat/tools"
)

// version rises when an older toolchat would misread a log. New fields, and new
// types of event that are safe to skip, leave it as it is.
const version = 1

// A firstLine opens every log.
type firstLine struct {
	Type    string    `json:"type"` // "session"
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Header
	Title  string `json:"title"`
	Copied int    `json:"copied,omitempty"` // how many events a fork began with
}

func parseFirst(path string, line string) (firstLine, error) {
	var first firstLine
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			first.Type = value.Str
		case "version":
			first.Version = int(value.Int())
		case "folder":
			first.Folder = strings.Clone(value.Str)
		case "mode":
			first.Mode = strings.Clone(value.Str)
		case "title":
			first.Title = strings.Clone(value.Str)
		case "copied":
			first.Copied = int(value.Int())
		}
		return true
	})
	if first.Version > version {
		return first, fmt.Errorf("%s is from a newer toolchat (format %d, and this one reads %d); upgrade, or start a new session", path, first.Version, version)
	} else if first.Type != "session" || first.Version < 1 {
		return first, fmt.Errorf("%s:1: this is not the header of a session; mend the line, or start a new session", path)
	}
	return first, nil
}

// title names a session after the event that starts it. ok is false for an event that starts none.
func title(e event.Event) (text string, ok bool) {
	switch e := e.(type) {
	case *event.Message:
		return tools.Shorten(oneLine(tools.Shorten(strings.TrimSpace(e.Message.Content), 1000)), 80), true
	case *event.ToolStart:
		return "/run " + tools.Shorten(e.Tool, 80), true
	}
	return "", false
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// appendLine adds value to lines as JSON.
func appendLine[T any](lines []byte, value T) ([]byte, error) {
	buffer := bytes.NewBuffer(lines)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return buffer.Bytes(), err
}

// A stored is a log as it was found on disk.
type stored struct {
	path    string
	updated time.Time
	first   firstLine
	body    []byte // the lines after the first, without a torn one
	size    int    // of the first line and the body
	unended bool   // the last line has no newline
}

func load(path string) (stored, error) {
	file, err := os.Open(path)
	if err != nil {
		return stored{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return stored{}, err
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := io.Copy(data, file); err != nil {
		return stored{}, err
	}
	found, err := parse(path, data.Bytes())
	found.updated = info.ModTime()
	return found, err
}

func parse(path string, data []byte) (stored, error) {
	// A last line that lacks only its newline is whole: some editors save so.
	if end := bytes.LastIndexByte(data, '\n') + 1; !json.Valid(data[end:]) {
		data = data[:end]
	}
	found := stored{path: path, size: len(data)}
	if len(data) == 0 {
		return found, nil
	}
	line, body, _ := bytes.Cut(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\n"))
	var err error
	found.first, err = parseFirst(path, string(line))
	found.body, found.unended = body, data[len(data)-1] != '\n'
	return found, err
}

// events decodes the body, with a notice in place of each run of damaged lines.
func (s stored) events() []event.Event {
	var events []event.Event
	number, damaged := 1, false
	for line := range bytes.Lines(s.body) {
		number++
		e, ok := decode(line)
		if !ok && !damaged {
			e = &event.Notice{Text: fmt.Sprintf("%s:%d is damaged, so part of the session is missing here", s.path, number)}
			event.Stamp(e)
		}
		if damaged = !ok; e != nil {
			events = append(events, e)
		}
	}
	return events
}

// decode reads one line. One that is blank, or of a type that a later version added, gives nil and true.
func decode(line []byte) (e event.Event, ok bool) {
	name := gjson.GetBytes(line, "type").Str
	if e = event.New(name); e == nil {
		return nil, name != "" && json.Valid(line) || len(bytes.TrimSpace(line)) == 0
	}
	if _, kept := event.Kind(e); !kept || json.Unmarshal(line, e) != nil {
		return nil, false
	}
	if message, ok := e.(*event.Message); ok && message.Message == nil {
		return nil, false
	}
	return e, true
}
