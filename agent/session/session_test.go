package session_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolchat/agent"
	"toolchat/agent/demo"
	"toolchat/agent/event"
	"toolchat/agent/session"
	"toolchat/tools"
)

var here = session.Header{Folder: "/shop", Mode: "chat"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func said(role tools.Role, text string) event.Event {
	e := &event.Message{Message: &tools.Message{Role: role, Content: text}}
	event.Stamp(e)
	return e
}

func storeWith(t testing.TB, id string, content []byte) session.Store {
	store := session.Store{Dir: t.TempDir()}
	must(t, os.Mkdir(filepath.Join(store.Dir, "sessions"), 0o700))
	must(t, os.WriteFile(filepath.Join(store.Dir, "sessions", id+".jsonl"), content, 0o600))
	return store
}

func sample(t testing.TB) []byte {
	content, err := os.ReadFile("testdata/v1.jsonl")
	must(t, err)
	return content
}

func resume(t testing.TB, store session.Store, id string) (*agent.Conversation, *session.Log) {
	log, events, err := store.Open(id, here)
	must(t, err)
	conversation := &agent.Conversation{}
	conversation.Open(log, events)
	return conversation, log
}

func outline(c *agent.Conversation) string {
	state := c.State()
	text := fmt.Sprintf("%d pending, %d tokens, %v, %d events", state.Pending, state.Usage.Total, state.Choices.Use, len(c.Events()))
	for _, m := range state.Messages {
		text += fmt.Sprintf("\n%s %q %d calls %d images", m.Role, m.Content, len(m.Calls), len(m.Images))
	}
	return text + "\n"
}

// v1.jsonl is never to be changed: every later version must open it.
func TestVersion1Sample(t *testing.T) {
	want, err := os.ReadFile("testdata/v1.txt")
	must(t, err)
	clean := sample(t)
	for name, content := range map[string][]byte{
		"as written": clean, "no last newline": bytes.TrimSpace(clean), "CRLF": bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
		"torn": append(bytes.Clone(clean), `{"type":"mes`...), "a later type of event": append(bytes.Clone(clean), "{\"type\":\"novel\"}\n"...),
	} {
		store := storeWith(t, "old", content)
		conversation, log := resume(t, store, "old")
		if got := outline(conversation) + session.Markdown(conversation.Events()); got != string(want) {
			t.Errorf("%s:\n%s", name, got)
		}
		must(t, errors.Join(log.Append(said(tools.RoleUser, "more")), log.Close()))
		if _, events, _ := store.Read("old"); !strings.HasSuffix(session.Markdown(events), "## You\n\nmore\n") || strings.Contains(session.Markdown(events), "damaged") {
			t.Errorf("%s: it does not go on", name)
		}
	}
}

func TestADamagedLineIsReportedAndTheRestKept(t *testing.T) {
	store := storeWith(t, "old", bytes.Replace(sample(t), []byte(`{"type":"done"`), []byte(`{{{`), 1))
	_, events, err := store.Read("old")
	must(t, err)
	if text := session.Markdown(events); strings.Count(text, "is damaged") != 1 || !strings.Contains(text, "deferred") {
		t.Error(text)
	}
}

func TestLast(t *testing.T) {
	store := session.Store{Dir: t.TempDir()}
	start := func(mode string) string {
		log := store.Create(session.Header{Folder: "/shop", Mode: mode})
		must(t, errors.Join(log.Append(said(tools.RoleUser, "hi")), log.Close()))
		return log.ID()
	}
	is := func(mode, want string) {
		t.Helper()
		if got, _ := store.Last("/shop", mode); got != want {
			t.Errorf("%s: got %q, want %q", mode, got, want)
		}
	}
	is("chat", "")
	first := start("chat")
	is("pipe", first)
	piped, second := start("pipe"), start("chat")
	is("pipe", piped)
	is("chat", second)
	must(t, store.Remove(second))
	is("chat", first)
}

func TestSearch(t *testing.T) {
	store := session.Store{Dir: t.TempDir()}
	log := store.Create(here)
	must(t, errors.Join(log.Append(said(tools.RoleUser, "The \"CAFÉ\" in C:\\Tmp\tsells やかん")), log.Close()))
	for query, want := range map[string]int{`the "café"`: 1, "É": 1, `c:\tmp`: 1, "tmp\tSells": 1, "かん": 1, "role": 0, "tsells": 0} {
		if list, err := store.List(query); err != nil || len(list) != want {
			t.Errorf("%q: %v, %v", query, list, err)
		}
	}
}

func TestOneWriterAtATime(t *testing.T) {
	store := storeWith(t, "old", sample(t))
	_, log := resume(t, store, "old")
	if _, _, err := store.Open("old", here); !errors.Is(err, session.ErrBusy) || !errors.Is(store.Remove("old"), session.ErrBusy) {
		t.Error(err)
	}
	must(t, log.Close())
	must(t, store.Remove("old"))
}

// Whatever a log holds, it can be listed, counted and printed, and a turn can follow it.
func FuzzLog(f *testing.F) {
	_, body, _ := bytes.Cut(sample(f), []byte("\n"))
	f.Add(body)
	f.Add([]byte(`{"type":"undo"}` + "\n" + `{"type":"compact","drop":9,"keep_prompt":true}` + "\n" + `{"type":"agent_done","thread":"a#1"}` + "\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		store := storeWith(t, "any", append([]byte(`{"type":"session","version":1}`+"\n"), body...))
		_, err := store.List("x")
		must(t, err)
		_, err = store.Stats()
		must(t, err)
		conversation, log := resume(t, store, "any")
		defer log.Close()
		session.Markdown(conversation.Events())
		for e := range conversation.Send(t.Context(), agent.New(demo.Model{}), agent.Prompt("hello")) {
			if done, ok := e.(*event.Done); ok && done.Status != event.Finished {
				t.Error(done.Reason)
			}
		}
	})
}
