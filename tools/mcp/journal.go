package mcp

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"toolchat/tools"
)

const (
	keptLines = 6
	maxLine   = 4 << 10
)

// A journal takes what a server says outside the protocol. It keeps the last
// lines for error messages, and shows each in the calls that are running.
type journal struct {
	tell func(line string)

	mu     sync.Mutex
	lines  []string
	calls  map[string]io.Writer // by progress token
	tokens int
}

// copy reads lines to the end. One that is very long comes in pieces.
func (j *journal) copy(from io.Reader) {
	reader := bufio.NewReaderSize(from, maxLine)
	for {
		line, _, err := reader.ReadLine()
		if err != nil {
			return
		}
		j.line(string(line))
	}
}

func (j *journal) line(text string) {
	if text = strings.ToValidUTF8(tools.Shorten(text, maxLine), "?"); strings.TrimSpace(text) == "" {
		return
	}
	defer j.tell(text) // once the lock is free
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines[max(0, len(j.lines)+1-keptLines):], tools.Shorten(text, 300))
	for _, output := range j.calls {
		fmt.Fprintln(output, text)
	}
}

// last gives the kept lines, ready to end a message.
func (j *journal) last() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.lines) == 0 {
		return ""
	}
	return "; it last printed:\n  " + strings.Join(j.lines, "\n  ")
}

// follow shows the server's lines in a call's output until stop, and also the progress that bears token.
func (j *journal) follow(output io.Writer) (token string, stop func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.calls == nil {
		j.calls = map[string]io.Writer{}
	}
	j.tokens++
	token = strconv.Itoa(j.tokens)
	j.calls[token] = output
	return token, func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		delete(j.calls, token)
	}
}

func (j *journal) progress(p *sdk.ProgressNotificationParams) {
	if p == nil {
		return
	}
	text := fmt.Sprintf("progress %g", p.Progress)
	if p.Total > 0 {
		text += fmt.Sprintf(" of %g", p.Total)
	}
	if p.Message != "" {
		text += ": " + tools.Shorten(p.Message, maxLine)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if output := j.calls[fmt.Sprint(p.ProgressToken)]; output != nil {
		fmt.Fprintln(output, text)
	}
}
