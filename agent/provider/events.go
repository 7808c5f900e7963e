package provider

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/tidwall/gjson"
)

// An eventReader splits a body into events for a decoder.
type eventReader struct {
	in      *bufio.Reader
	draft   *draft
	decoder decoder

	long    []byte // a line that does not fit the buffer
	pending []byte // an event's data, while it is not yet JSON
	isError bool   // the event is named "error"
	stray   []byte // lines that belong to no event
	last    string // the latest event, if it added nothing; it may be an error in an unknown shape
	broke   bool   // the body ended with an error
	halves  mender
}

// readEvents reads server-sent events. Data that is whole JSON does not wait
// for the blank line, which some servers leave out.
func (r *eventReader) readEvents() error {
	for !r.draft.ended {
		line, readErr := r.line()
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return r.readError(readErr)
		}
		for part := range bytes.SplitSeq(bytes.TrimSpace(line), []byte("\r")) { // a lone CR ends a line too
			if err := r.take(bytes.TrimSpace(part)); err != nil {
				return err
			}
		}
		if readErr != nil {
			r.broke = len(r.pending) > 0 // an event that is cut short may be only the usage
			return r.endEvent()
		}
	}
	return nil
}

func (r *eventReader) line() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	for r.long = r.long[:0]; err != nil && errors.Is(err, bufio.ErrBufferFull); {
		if r.long = append(r.long, line...); len(r.long) > maxEvent {
			return nil, tooLarge()
		}
		line, err = r.in.ReadSlice('\n')
	}
	if len(r.long) > 0 {
		r.long = append(r.long, line...)
		return r.long, err
	}
	return line, err
}

func (r *eventReader) take(line []byte) error {
	if len(line) == 0 {
		return r.endEvent()
	}
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimSpace(value)
	switch string(field) {
	case "data":
		r.draft.streamed = true
		return r.data(r.halves.mend(value))
	case "error": // llama.cpp
		return serverFault(0, string(value))
	case "event":
		r.isError = string(value) == "error"
	case "", "id", "retry":
	default:
		if line[0] == '{' && (len(line) == 1 || gjson.ValidBytes(line)) || len(r.pending) > 0 {
			return r.data(line)
		}
		if len(r.stray) < maxErrorBody {
			r.stray = append(append(r.stray, line...), '\n')
		}
	}
	return nil
}

func (r *eventReader) data(value []byte) error {
	if text, fits := r.draft.frame.text(value); fits && len(r.pending) == 0 && !r.isError {
		r.last = ""
		r.draft.tags.write(text)
		return r.draft.checkLimits()
	}
	switch {
	case string(value) == "[DONE]":
		r.draft.ended = true // which is no finish: a gateway adds this, and usage, to a stream that broke
		return r.endEvent()
	case len(r.pending) == 0 && gjson.ValidBytes(value):
		return r.dispatch(string(value))
	case len(r.pending) > maxEvent:
		return tooLarge()
	case len(r.pending) > 0 || r.isError || bytes.HasPrefix(value, []byte("{")):
		r.pending = append(append(r.pending, value...), '\n')
	default: // most likely a ping
		r.last = string(value)
	}
	return nil
}

func (r *eventReader) endEvent() (err error) {
	switch {
	case len(r.pending) == 0:
	case r.isError || gjson.ValidBytes(r.pending):
		err = r.dispatch(string(r.pending))
	default:
		err = passing("the reply has an event that is not JSON")
	}
	r.pending, r.isError = r.pending[:0], false
	return err
}

func (r *eventReader) dispatch(data string) error {
	if r.isError {
		return serverFault(0, data)
	}
	kept := r.draft.kept()
	if err := r.decoder.event(gjson.Parse(data)); err != nil {
		return err
	}
	if r.last = ""; r.draft.kept() == kept {
		r.last = data
	}
	return r.draft.checkLimits()
}
