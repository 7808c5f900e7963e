package tools

import (
	"context"
	"sync"
	"time"
)

// A clock is a call's timeout. It stands still while the user is being asked
// about a call nested in it.
type clock struct {
	parent *clock

	mu      sync.Mutex
	timer   *time.Timer
	due     time.Time
	left    time.Duration
	pausers int
}

type clockKey struct{}

// startClock calls expire once limit has run out, unless stop is called first.
func startClock(ctx context.Context, limit time.Duration, expire func()) (_ context.Context, stop func() bool) {
	parent, _ := ctx.Value(clockKey{}).(*clock)
	c := &clock{parent: parent, due: time.Now().Add(limit), timer: time.AfterFunc(limit, expire)}
	return context.WithValue(ctx, clockKey{}, c), c.timer.Stop
}

// pauseClocks stops the clocks of all calls that ctx is nested in.
func pauseClocks(ctx context.Context) (resume func()) {
	first, _ := ctx.Value(clockKey{}).(*clock)
	first.pause(1)
	return func() { first.pause(-1) }
}

func (c *clock) pause(change int) {
	for ; c != nil; c = c.parent {
		c.mu.Lock()
		if c.pausers == 0 {
			c.timer.Stop()
			c.left = time.Until(c.due)
		}
		if c.pausers += change; c.pausers == 0 {
			c.due = time.Now().Add(c.left)
			c.timer.Reset(c.left)
		}
		c.mu.Unlock()
	}
}
