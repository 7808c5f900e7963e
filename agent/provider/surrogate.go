package provider

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

var (
	firstHalf  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[^\\](?:\\\\)*(\\ud[89ab][0-9a-f]{2})"`) })
	secondHalf = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)"\\ud[c-f]`) })
)

// A mender joins a character whose two \u escapes a server has put in different events.
type mender struct{ held []byte }

func (m *mender) mend(event []byte) []byte {
	if !bytes.Contains(event, []byte(`\ud`)) && !bytes.Contains(event, []byte(`\uD`)) {
		return event
	}
	if at := secondHalf().FindIndex(event); at != nil {
		event, m.held = slices.Concat(event[:at[0]+1], m.held, event[at[0]+1:]), nil
	}
	if at := firstHalf().FindSubmatchIndex(event); at != nil {
		m.held, event = bytes.Clone(event[at[2]:at[3]]), slices.Concat(event[:at[2]], event[at[3]:])
	}
	return event
}
