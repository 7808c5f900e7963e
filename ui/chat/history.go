package chat

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/files"
)

const (
	keptPrompts  = 1000
	longestSaved = 16 << 10
)

// history is what the user has sent, in this run and earlier ones: a JSON string
// per line. It is a convenience, so a file that cannot be used is passed over.
type history struct {
	save    bool
	mask    func(string) string
	entries []string
	loaded  bool
	back    int    // how many entries the input is from the newest
	draft   string // what was being typed
}

func historyPath() string { return filepath.Join(config.DataDir(), "history.jsonl") }

func (h *history) load() {
	if h.loaded {
		return
	}
	h.loaded = true
	content, _ := os.ReadFile(historyPath())
	lines := slices.Collect(bytes.Lines(content))
	if len(lines) > 2*keptPrompts && h.save {
		lines = lines[len(lines)-keptPrompts:]
		_ = files.WriteAtomic(historyPath(), bytes.Join(lines, nil), 0o600)
	}
	for _, line := range lines {
		var entry string
		if json.Unmarshal(line, &entry) == nil {
			h.entries = append(h.entries, entry)
		}
	}
}

func (h *history) add(entry string) {
	h.load()
	if h.back = 0; len(h.entries) > 0 && h.entries[len(h.entries)-1] == entry {
		return
	}
	if h.entries = append(h.entries, entry); !h.save || len(entry) > longestSaved {
		return
	}
	_ = os.MkdirAll(config.DataDir(), 0o700)
	if file, err := os.OpenFile(historyPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(append(tools.JSON(h.mask(entry)), '\n'))
		_ = file.Close()
	}
}

// move goes to an older entry for -1, and a newer one for 1. Past the newest is what was being typed.
func (h *history) move(step int, current string) (string, bool) {
	h.load()
	back := h.back - step
	if back < 0 || back > len(h.entries) {
		return "", false
	}
	if h.back == 0 {
		h.draft = current
	}
	if h.back = back; back == 0 {
		return h.draft, true
	}
	return h.entries[len(h.entries)-back], true
}
