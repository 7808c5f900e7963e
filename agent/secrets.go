package agent

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"toolchat/agent/event"
	"toolchat/tools"
)

// Secrets are values to keep off the screen, out of logs and from the model.
// The zero value has none, and is safe for concurrent use.
type Secrets struct {
	mu     sync.RWMutex
	values []string // longest first, in case one holds another
}

// Add masks value from now on, also as it would stand in JSON or a URL.
func (s *Secrets) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	quoted := tools.JSON(value)
	for _, form := range []string{value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value), url.PathEscape(value)} {
		if form != "" && !slices.Contains(s.values, form) {
			s.values = append(s.values, form)
		}
	}
	slices.SortFunc(s.values, func(a, b string) int { return len(b) - len(a) })
}

// Mask replaces each secret in text.
func (s *Secrets) Mask(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, value := range s.values {
		text = strings.ReplaceAll(text, value, tools.Masked)
	}
	if len(s.values) == 0 || !strings.Contains(text, "…") {
		return text
	}
	return s.maskCuts(text)
}

// telling is the shortest piece of a secret that is masked at a cut.
const telling = 4

// maskCuts masks what is left of a secret where text was cut short. An ellipsis marks each cut.
func (s *Secrets) maskCuts(text string) string {
	parts := strings.Split(text, "…")
	for i := 1; i < len(parts); i++ {
		before := strings.TrimSuffix(parts[i-1], "\n[")
		if n := s.overlap(before); n >= telling {
			parts[i-1] = before[:len(before)-n] + tools.Masked + parts[i-1][len(before):]
		}
		after := strings.TrimPrefix(parts[i], "]\n")
		if n := s.tail(after); n > 0 {
			parts[i] = parts[i][:len(parts[i])-len(after)] + tools.Masked + after[n:]
		}
	}
	return strings.Join(parts, "…")
}

// tail is the length of a telling start of text that a secret ends with, or 0.
func (s *Secrets) tail(text string) int {
	for _, value := range s.values {
		for n := min(len(value), len(text)); n >= telling; n-- {
			if strings.HasSuffix(value, text[:n]) {
				return n
			}
		}
	}
	return 0
}

// begun is the length of the longest end of text that a secret starts with.
func (s *Secrets) begun(text string) int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.overlap(text)
}

func (s *Secrets) overlap(text string) (longest int) {
	for _, value := range s.values {
		for n := min(len(value)-1, len(text)); n > longest; n-- {
			if text[len(text)-n] == value[0] && strings.HasSuffix(text, value[:n]) {
				longest = n
			}
		}
	}
	return longest
}

// maskEvent masks an event in place. What it points to is copied first, since a tool may be using it.
func (s *Secrets) maskEvent(e event.Event) {
	mask := func(texts ...*string) {
		for _, text := range texts {
			*text = s.Mask(*text)
		}
	}
	switch e := e.(type) {
	case *event.Message:
		message := *e.Message
		message.Calls = slices.Clone(message.Calls)
		for i := range message.Calls {
			mask(&message.Calls[i].Arguments)
		}
		mask(&message.Content, &message.Reasoning)
		message.State = tools.MaskJSON(message.State, s.Mask) // it may repeat the reasoning
		e.Message = &message
	case *event.ToolStart:
		e.Args = s.maskArgs(e.Args)
		mask(&e.Preview.Text, &e.Preview.Shell, &e.Broken)
	case *event.Approval:
		e.Question.Args = s.maskArgs(e.Question.Args)
		mask(&e.Question.Preview.Text, &e.Question.Preview.Shell, &e.Question.Always)
	case *event.Retry:
		mask(&e.Reason)
	case *event.Notice:
		mask(&e.Text)
	case *event.Compact:
		mask(&e.Summary)
	case *event.AgentDone:
		mask(&e.Answer, &e.Reason)
	case *event.Done:
		mask(&e.Answer, &e.Reason)
	}
}

func (s *Secrets) maskArgs(args tools.Args) tools.Args {
	safe := make(tools.Args, len(args))
	for name, value := range args {
		safe[name] = tools.MaskJSON(value, s.Mask)
	}
	return safe
}
