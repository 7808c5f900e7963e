// Package expect holds the assertions that the tests of several packages share.
package expect

import (
	"strings"
	"testing"
	"time"
)

// Equal fails the test unless got is want.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// Holds fails the test unless want is in got.
func Holds(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("\n got %q\nwant it to hold %q", got, want)
	}
}

// Eventually polls until met is true, and ends the test if that takes 20 seconds.
func Eventually(t testing.TB, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !met(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw: %s", what)
		}
	}
}
