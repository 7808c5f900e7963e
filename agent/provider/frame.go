package provider

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A frame is the latest event with its text cut out. Most events of a stream
// differ from the one before in their text alone, and so need no parsing.
type frame struct{ before, after string }

// frameAround returns the zero frame, which fits nothing, unless text is a string in event.
func frameAround(text, event gjson.Result) frame {
	at := text.Index - event.Index
	if text.Type != gjson.String || at <= 0 || at > len(event.Raw) || !strings.HasPrefix(event.Raw[at:], text.Raw) {
		return frame{}
	}
	return frame{event.Raw[:at], event.Raw[at+len(text.Raw):]}
}

// text returns the text of an event that is the frame around one string.
func (f frame) text(event []byte) (text string, fits bool) {
	start, end := len(f.before), len(event)-len(f.after)
	if start == 0 || start >= end || string(event[end:]) != f.after || string(event[:start]) != f.before {
		return "", false
	}
	if quoted := event[start:end]; quoted[0] == '"' && gjson.ValidBytes(quoted) {
		return gjson.Parse(string(quoted)).Str, true
	}
	return "", false
}
