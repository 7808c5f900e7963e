// Package mcp speaks the Model Context Protocol both ways. A [Pool] brings in
// the tools of other programs, and [Serve] offers ours to them.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"toolchat/tools"
)

// Config declares a server: a Command to start, or a URL that speaks streamable
// HTTP. ${NAME} in Env, URL and Headers reads the environment.
type Config struct {
	Name string // the module of its tools

	Command []string
	Base    string // the folder that ./program is relative to
	Dir     string
	Env     map[string]string

	URL     string
	Headers map[string]string

	Read      []string // globs of the tools that only read; the server's own hints are not trusted
	Timeout   time.Duration
	MaxOutput int

	Source  tools.Source
	Version string // changes with the declaration
}

// A Pool keeps servers running. Its zero value is ready, and it is safe for
// concurrent use. Set the fields first; the callbacks may come from any goroutine.
type Pool struct {
	Environ []string                  // for the servers; toolchat's own if nil
	Version string                    // toolchat's, which servers are told
	Stderr  func(server, line string) // not masked, and not made safe for a terminal
	Changed func()                    // Tools would now give something else

	mu         sync.Mutex // also guards each server's link and tools
	servers    []*server
	generation int
	closed     bool
	links      sync.WaitGroup
}

// Sync starts the servers that are new and stops those that are gone or have
// changed. It waits for neither.
func (p *Pool) Sync(configs []Config) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	before, old := p.tools(), p.servers
	p.servers = make([]*server, len(configs))
	for i, config := range configs {
		if at := slices.IndexFunc(old, func(s *server) bool { return s.is(config) }); at >= 0 {
			p.servers[i] = old[at]
			old = slices.Delete(old, at, at+1)
		} else {
			p.servers[i] = newServer(p, config)
			p.servers[i].start()
		}
	}
	for _, s := range old {
		s.stop(errors.New("is no longer in use"))
	}
	if !slices.Equal(before, p.tools()) {
		p.changed()
	}
}

// is reports whether config declares this very server, wherever in its file.
func (s *server) is(config Config) bool {
	config.Source = s.Source
	return reflect.DeepEqual(config, s.Config)
}

// changed is called with the lock held.
func (p *Pool) changed() {
	if p.generation++; p.Changed != nil {
		go p.Changed()
	}
}

// Wait returns once the named servers have listed their tools or failed, or ctx
// has ended. There is an error for each that failed or is late, and for each tool that cannot be used.
func (p *Pool) Wait(ctx context.Context, names ...string) (errs []error) {
	p.mu.Lock()
	var links []*link
	for _, s := range p.servers {
		if slices.Contains(names, s.Name) {
			links = append(links, s.link)
		}
	}
	p.mu.Unlock()
	for _, l := range links {
		if err := l.await(ctx); err != nil {
			errs = append(errs, err)
		} else if leftOut := l.leftOut.Load(); leftOut != nil {
			errs = append(errs, *leftOut...)
		}
	}
	return errs
}

// Tools returns the tools of the servers that have listed any. Those of a server
// that has died stay, since calling one starts it again.
func (p *Pool) Tools() []tools.Tool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tools()
}

func (p *Pool) tools() (all []tools.Tool) {
	for _, s := range p.servers {
		all = append(all, s.tools...)
	}
	return all
}

// Generation changes whenever Tools would.
func (p *Pool) Generation() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.generation
}

// Close ends every server, with all that it started, and leaves the pool empty for good.
func (p *Pool) Close() {
	p.mu.Lock()
	for _, s := range p.servers {
		s.stop(errors.New("was shut down"))
	}
	p.servers, p.closed = nil, true
	p.generation++
	p.mu.Unlock()
	p.links.Wait()
}

// A server is one declaration. It outlives its links, which are its connections.
type server struct {
	Config
	pool *Pool
	ctx  context.Context
	stop context.CancelCauseFunc

	link    *link // the latest
	tools   []tools.Tool
	listing string // tells one list of tools from another
}

func newServer(pool *Pool, config Config) *server {
	s := &server{Config: config, pool: pool}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s
}

// start is called with the pool's lock held.
func (s *server) start() {
	s.link = newLink(s)
	s.pool.links.Go(s.link.run)
}

// connected returns a link that is up, and makes a new one if the last has ended.
func (s *server) connected(ctx context.Context) (*link, error) {
	s.pool.mu.Lock()
	if s.ctx.Err() != nil {
		s.pool.mu.Unlock()
		return nil, fmt.Errorf("the MCP server %q %w", s.Name, context.Cause(s.ctx))
	}
	if s.link.ctx.Err() != nil {
		s.start()
	}
	l := s.link
	s.pool.mu.Unlock()
	return l, l.await(ctx)
}

// publish replaces the server's tools, if they differ from those it had.
func (s *server) publish(from *link, list []tools.Tool) {
	var listing []byte
	for _, tool := range list {
		listing = append(listing, tool.Spec().Version...)
	}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if from.ctx.Err() == nil && s.listing != string(listing) {
		s.tools, s.listing = list, string(listing)
		s.pool.changed()
	}
}
