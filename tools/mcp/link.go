package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/tools"
)

const (
	// startLimit is generous, since npx and the like download a server first.
	startLimit = 5 * time.Minute
	// closeLimit is how long a remote server has to hear that its session is over.
	closeLimit = 300 * time.Millisecond
	// handshake is the last version of the protocol that begins with initialize.
	// Later ones begin with a request that many older servers ignore, or die of.
	handshake = "2025-11-25"
)

// A link is one connection to a server, from its start to its end.
type link struct {
	server  *server
	ctx     context.Context
	end     context.CancelCauseFunc
	log     *journal
	stale   chan struct{}           // the server says that its tools have changed
	leftOut atomic.Pointer[[]error] // of its last list

	ready   chan struct{} // closed once it is up, or has failed
	up      bool
	session *sdk.ClientSession
	done    chan struct{} // closed once nothing is left of it
	err     error         // why it ended
}

func newLink(s *server) *link {
	l := &link{server: s, stale: make(chan struct{}, 1), ready: make(chan struct{}), done: make(chan struct{})}
	l.ctx, l.end = context.WithCancelCause(s.ctx)
	l.log = &journal{tell: func(line string) {
		if s.pool.Stderr != nil {
			s.pool.Stderr(s.Name, line)
		}
	}}
	return l
}

func (l *link) run() {
	late := time.AfterFunc(startLimit, func() { l.end(fmt.Errorf("no answer in %s", startLimit)) })
	hangUp, err := l.connect(handshake)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && (refusal.Code == sdk.CodeUnsupportedProtocolVersion || refusal.Code == jsonrpc.CodeMethodNotFound) {
		hangUp()
		hangUp, err = l.connect("")
	}
	if err == nil {
		err = l.list()
	}
	late.Stop()
	verb := "did not start"
	if l.up = err == nil; l.up {
		close(l.ready)
		verb, err = "stopped", l.watch()
	}
	l.end(err)
	cause := reword(context.Cause(l.ctx))
	if status := hangUp(); status != "" && severed(context.Cause(l.ctx)) {
		cause = status
	}
	l.err = l.errorf("%s: %s", verb, cause)
	if l.server.ctx.Err() == nil {
		l.log.tell(verb + ": " + cause)
	}
	if close(l.done); !l.up {
		close(l.ready)
	}
}

// connect opens a session. Call hangUp in every case; it tells how a program exited.
func (l *link) connect(version string) (hangUp func() string, err error) {
	open := l.dial
	if l.server.URL == "" {
		open = l.spawn
	}
	transport, release, err := open()
	if err != nil {
		return func() string { return "" }, err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "toolchat", Version: cmp.Or(l.server.pool.Version, "dev")}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{}, // no roots, sampling or elicitation
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case l.stale <- struct{}{}:
			default:
			}
		},
		ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
			l.log.progress(request.Params)
		},
	})
	session, err := client.Connect(l.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return release, err
	}
	l.session = session
	return func() string {
		closed := make(chan error, 1)
		go func() { closed <- session.Close() }()
		select {
		case <-closed:
		case <-time.After(closeLimit):
		}
		return release()
	}, nil
}

// watch keeps the list of tools fresh until the link ends.
func (l *link) watch() error {
	go func() { l.end(cmp.Or(l.session.Wait(), sdk.ErrConnectionClosed)) }()
	for {
		select {
		case <-l.ctx.Done():
			return context.Cause(l.ctx)
		case <-l.stale:
			if err := l.list(); err != nil && l.ctx.Err() == nil {
				l.log.line("its tools have changed, but could not be listed: " + reword(err))
			}
		}
	}
}

// await returns nil once the link has come up, even if it has ended since.
func (l *link) await(ctx context.Context) error {
	select {
	case <-l.ready:
	case <-ctx.Done():
	}
	select {
	case <-l.ready:
		if l.up {
			return nil
		}
		return l.err
	default:
		return l.errorf("is still starting")
	}
}

// errorf says something of the server, with the last that it printed.
func (l *link) errorf(format string, a ...any) error {
	return fmt.Errorf("the MCP server %q %s%s", l.server.Name, fmt.Sprintf(format, a...), l.log.last())
}

// severed reports whether an error means that the other end has gone.
func severed(err error) bool {
	return slices.ContainsFunc([]error{sdk.ErrConnectionClosed, io.EOF, syscall.EPIPE, os.ErrClosed, errTooLong}, func(sign error) bool {
		return errors.Is(err, sign)
	})
}

// reword takes the layers of the SDK off an error.
func reword(err error) string {
	if remote, ok := errors.AsType[*httpError](err); ok {
		return remote.text
	}
	text := err.Error()
	for _, layer := range []string{"initialize", "tools/list", "tools/call"} {
		text = strings.NewReplacer(`calling "`+layer+`": `, "", `sending "`+layer+`": `, "").Replace(text)
	}
	return tools.Shorten(strings.ReplaceAll(text, "rejected by transport: ", ""), 2000)
}
