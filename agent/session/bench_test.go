package session_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"toolchat/agent/session"
	"toolchat/tools"
)

// fill stores sessions whose messages are 500 bytes each, and returns the last one's id.
func fill(b *testing.B, sessions, messages int) (store session.Store, id string) {
	store.Dir = b.TempDir()
	for range sessions {
		log := store.Create(here)
		for i := range messages {
			must(b, log.Append(said([]tools.Role{tools.RoleUser, tools.RoleAssistant}[i%2], strings.Repeat("A line of \"text\", café.\n", 20))))
		}
		must(b, log.Close())
		id = log.ID()
	}
	return store, id
}

func BenchmarkResume(b *testing.B) {
	for _, messages := range []int{5000, 50_000} {
		store, id := fill(b, 1, messages)
		b.Run(fmt.Sprint(messages), func(b *testing.B) {
			for b.Loop() {
				conversation, log := resume(b, store, id)
				if must(b, log.Close()); len(conversation.State().Messages) != messages {
					b.Fatal("messages are missing")
				}
			}
		})
	}
}

// With 10,000 sessions the store holds 105 MB.
func BenchmarkStore(b *testing.B) {
	for _, sessions := range []int{10, 10_000} {
		store, _ := fill(b, sessions, 16)
		run := func(name string, do func() error) {
			b.Run(fmt.Sprint(name, "/", sessions), func(b *testing.B) {
				for b.Loop() {
					must(b, do())
				}
			})
		}
		run("list", func() error { _, err := store.List(""); return err })
		run("search", func() error { _, err := store.List("absent"); return err })
		run("continue", func() error {
			id, err := store.Last(here.Folder, here.Mode)
			_, log := resume(b, store, id)
			return errors.Join(err, log.Close())
		})
		run("new", func() error {
			log := store.Create(here)
			return errors.Join(log.Append(said(tools.RoleUser, "hi")), log.Close())
		})
	}
}
