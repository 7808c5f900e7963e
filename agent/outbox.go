package agent

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"toolchat/agent/event"
)

// maxLag is the most live output of one call that waits for a slow reader.
const maxLag = 256 << 10

// An outbox passes events to a channel without ever making the sender wait.
// The pieces of each stream are merged while the reader lags, or until their time has come.
type outbox struct {
	events  chan event.Event
	pace    time.Duration
	changed chan struct{}

	mu     sync.Mutex
	queue  []*parcel
	closed bool
}

// A parcel is one event, or the merged pieces of a stream.
type parcel struct {
	event   event.Event
	stream  *stream
	text    []byte
	skipped int
}

func newOutbox(pace time.Duration) *outbox {
	o := &outbox{events: make(chan event.Event), pace: pace, changed: make(chan struct{}, 1)}
	go o.deliver()
	return o
}

func (o *outbox) wake() {
	select {
	case o.changed <- struct{}{}:
	default:
	}
}

func (o *outbox) send(e event.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, &parcel{event: e})
	o.wake()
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
		o.wake()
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
	o.wake()
}

func (o *outbox) deliver() {
	defer close(o.events)
	var due time.Time // of the next pieces
	timer := time.NewTimer(0)
	for {
		parcels, held, closed := o.take(due)
		for _, p := range parcels {
			if p.stream != nil {
				due = time.Now().Add(o.pace)
			}
			o.events <- p.whole()
		}
		if closed {
			return
		}
		if timer.Stop(); held {
			timer.Reset(time.Until(due))
		}
		select {
		case <-o.changed:
		case <-timer.C:
		}
	}
}

// take empties the queue, unless it holds only pieces that are not yet due.
func (o *outbox) take(due time.Time) (parcels []*parcel, held, closed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	urgent := slices.ContainsFunc(o.queue, func(p *parcel) bool { return p.stream == nil })
	if !urgent && !o.closed && time.Now().Before(due) {
		return nil, len(o.queue) > 0, false
	}
	for _, p := range o.queue {
		if p.stream != nil {
			p.stream.waiting = nil
		}
	}
	parcels, o.queue = o.queue, nil
	return parcels, false, o.closed
}

func (p *parcel) whole() event.Event {
	if p.stream == nil {
		return p.event
	}
	text := string(p.text)
	if p.skipped > 0 {
		text = fmt.Sprintf("\n[… %d bytes not shown …]\n%s", p.skipped, text)
	}
	e := p.stream.wrap(text)
	event.Stamp(e)
	return e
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
	s.add(unsafe.String(unsafe.SliceData(p), len(p))) // add keeps none of it, and copies of a flood would swell the heap
	return len(p), nil
}

func (s *stream) add(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text = s.secrets.Mask(s.held + text)
	whole := len(text) - s.secrets.begun(text)
	if s.held = strings.Clone(text[whole:]); whole > 0 {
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
