package provider

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	readBuffer = 64 << 10
	maxEvent   = maxReply + 1<<20
)

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, readBuffer) }}

// readReply reads a body to the end of its reply. It goes by the content, since
// servers mislabel both streams and plain JSON.
func readReply(s *stream, d *draft, decoder decoder) error {
	// What has arrived together is reported together.
	s.beforeRead = func() {
		d.report()
		if s.patience = s.limits.idle; d.finished && d.calls.whole() {
			s.patience = s.limits.afterEnd
		}
	}
	defer d.report()
	in := readers.Get().(*bufio.Reader)
	in.Reset(s)
	defer func() { in.Reset(nil); readers.Put(in) }()

	r := eventReader{in: in, draft: d, decoder: decoder}
	err := r.read()
	switch {
	case err == nil:
		s.drain()
		return nil
	case r.broke && d.finished && d.calls.whole():
		return nil
	}
	return err
}

func (r *eventReader) read() error {
	first, err := r.sniff()
	switch {
	case err != nil:
	case first == '{' || first == '[':
		err = r.readJSON()
	default:
		err = r.readEvents()
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case r.draft.finished:
		return nil
	case len(r.stray) > 0 && r.draft.size == 0:
		f := serverFault(0, string(r.stray))
		f.words, f.retries = "the reply is not a model's: "+f.words, min(f.retries, 1)
		f.hint = "check that the base URL is the API's, ending with the version, such as /v1"
		return f
	case r.draft.refusal != "":
		return refused(r.draft.refusal)
	}
	const early = "the reply ended before it was finished"
	if last := cmp.Or(string(r.stray), r.last); last != "" && (!gjson.Valid(last) || errorWords(gjson.Parse(last), 0) != "") {
		f := serverFault(0, last)
		f.words = early + ": " + f.words
		return f
	}
	if _, isChat := r.decoder.(*chatDecoder); !isChat && gjson.Get(r.last, "choices").Exists() {
		return &fault{words: "the reply is in the Chat Completions format", hint: `set api = "chat" for this provider`}
	}
	return passing(early)
}

// sniff returns the first byte that means something, and leaves it unread.
func (r *eventReader) sniff() (byte, error) {
	for unzipped := false; ; {
		c, _, err := r.in.ReadRune()
		if err != nil {
			return 0, err
		}
		if c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\ufeff' {
			continue
		}
		_ = r.in.UnreadRune()
		if c != 0x1f || unzipped {
			return byte(min(c, 0xff)), nil
		}
		// net/http unpacks only the gzip that is declared as such.
		unpacked, err := gzip.NewReader(r.in)
		if err != nil {
			return 0, passing("the reply can't be unpacked: " + err.Error())
		}
		r.in, unzipped = bufio.NewReaderSize(io.LimitReader(unpacked, maxStream), readBuffer), true
	}
}

// readJSON reads a whole reply, or bare events one after another.
func (r *eventReader) readJSON() error {
	limited := &io.LimitedReader{R: r.in, N: maxEvent}
	for values := json.NewDecoder(limited); ; limited.N = maxEvent {
		var value json.RawMessage
		if err := values.Decode(&value); err != nil {
			if limited.N == 0 {
				return tooLarge()
			}
			return r.readError(err)
		}
		for _, event := range gjson.ParseBytes(value).Array() {
			if err := r.dispatch(event.Raw); err != nil {
				return err
			}
		}
		if !r.draft.finished && r.stray == nil {
			r.stray = value
		}
	}
}

func (r *eventReader) readError(err error) error {
	if _, isFault := errors.AsType[*fault](err); isFault || errors.Is(err, io.EOF) {
		r.broke = isFault
		return err
	}
	r.broke = true
	return passing("the reply can't be read: " + err.Error())
}
