package agent

import (
	"bytes"
	"fmt"
	"sync"

	"toolchat/agent/event"
)

// maxLag is the most live output of one call that waits for a slow reader.
const maxLag = 256 << 10

// An outbox passes events to a channel without ever making the sender wait.
// While the reader lags, the pieces of each stream are merged.
type outbox struct {
	events chan event.Event

	mu      sync.Mutex
	changed sync.Cond
	queue   []*parcel
	closed  bool
}

// A parcel is one event, or the merged pieces of a stream.
type parcel struct {
	event   event.Event
	stream  *stream
	text    []byte
	skipped int
}

func newOutbox() *outbox {
	o := &outbox{events: make(chan event.Event)}
	o.changed.L = &o.mu
	go o.deliver()
	return o
}

func (o *outbox) send(e event.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, &parcel{event: e})
	o.changed.Signal()
}

func (o *outbox) merge(s *stream, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed { // a tool that was left behind may still write
		return
	}
	if s.waiting == nil {
		s.waiting = &parcel{stream: s}
		o.queue = append(o.queue, s.waiting)
		o.changed.Signal()
	}
	p := s.waiting
	if p.text = append(p.text, text...); s.lossy && len(p.text) > maxLag {
		cut := len(p.text) - maxLag/4
		cut += bytes.IndexByte(p.text[cut:], '\n') + 1
		p.skipped += cut
		p.text = p.text[:copy(p.text, p.text[cut:])]
	}
}

func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.changed.Signal()
}

func (o *outbox) deliver() {
	defer close(o.events)
	for p := o.next(); p != nil; p = o.next() {
		if p.stream != nil {
			text := string(p.text)
			if p.skipped > 0 {
				text = fmt.Sprintf("\n[… %d bytes not shown …]\n%s", p.skipped, text)
			}
			p.event = p.stream.wrap(text)
			event.Stamp(p.event)
		}
		o.events <- p.event
	}
}

// next waits for a parcel, and returns nil after the last.
func (o *outbox) next() *parcel {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) == 0 {
		if o.closed {
			return nil
		}
		o.changed.Wait()
	}
	p := o.queue[0]
	o.queue[0], o.queue = nil, o.queue[1:]
	if p.stream != nil {
		p.stream.waiting = nil
	}
	return p
}

// A stream is text that arrives in pieces: a reply, or a call's live output.
type stream struct {
	outbox  *outbox
	secrets *Secrets
	wrap    func(text string) event.Event
	lossy   bool
	waiting *parcel // guarded by the outbox

	mu   sync.Mutex
	held string // may be the start of a secret
}

func (s *stream) Write(p []byte) (int, error) {
	s.add(string(p))
	return len(p), nil
}

func (s *stream) add(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text = s.secrets.Mask(s.held + text)
	whole := len(text) - s.secrets.begun(text)
	if s.held = text[whole:]; whole > 0 {
		s.outbox.merge(s, text[:whole])
	}
}

func (s *stream) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != "" {
		s.outbox.merge(s, s.held)
		s.held = ""
	}
}
