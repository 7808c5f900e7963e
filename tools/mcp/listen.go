package mcp

import (
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// finishLimit is how long open requests have, once the client's input has ended.
const finishLimit = 3 * time.Second

const notAMessage = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"send one JSON-RPC 2.0 message on each line"}}` + "\n"

// listen is the SDK's stdio transport, made to survive a line that is no message,
// and to answer a script that pipes its requests in and closes the pipe.
func listen(in io.Reader, out io.Writer) sdk.Transport {
	r := &replies{out: out, open: map[jsonrpc.ID]bool{}, sent: make(chan struct{}, 1)}
	messages, feed := io.Pipe()
	go func() {
		err := sift(in, feed, r.expect, func(string) { _, _ = r.Write([]byte(notAMessage)) })
		r.finish()
		_ = feed.CloseWithError(err)
	}()
	return &sdk.IOTransport{Reader: messages, Writer: r, MaxLineLength: -1}
}

// replies is the way to the client. It knows which requests are still open.
type replies struct {
	writing sync.Mutex
	out     io.Writer
	sent    chan struct{}

	mu   sync.Mutex
	open map[jsonrpc.ID]bool
}

func (r *replies) expect(message jsonrpc.Message) {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.open[request.ID] = true
	}
}

// Write takes one whole message.
func (r *replies) Write(line []byte) (int, error) {
	r.writing.Lock()
	n, err := r.out.Write(line)
	r.writing.Unlock()
	message, _ := jsonrpc.DecodeMessage(line)
	if response, ok := message.(*jsonrpc.Response); ok {
		r.mu.Lock()
		delete(r.open, response.ID)
		r.mu.Unlock()
		select {
		case r.sent <- struct{}{}:
		default:
		}
	}
	return n, err
}

// Close leaves the output open, since it is the caller's.
func (r *replies) Close() error { return nil }

func (r *replies) finish() {
	for late := time.After(finishLimit); ; {
		r.mu.Lock()
		open := len(r.open)
		r.mu.Unlock()
		if open == 0 {
			return
		}
		select {
		case <-r.sent:
		case <-late:
			return
		}
	}
}
