package host

import (
	"fmt"
	"slices"
	"strings"

	"toolchat/tools/command"
)

// shapingFlags lists, as "--with=tool.param=value", the flags of this run that decide what a call does.
func (h *Host) shapingFlags() (flags []string) {
	if h.ToolsFile != "" {
		flags = append(flags, "--tools="+h.ToolsFile)
	}
	for _, with := range h.With {
		flags = append(flags, "--with="+h.Conversation.Secrets.Mask(with))
	}
	return flags
}

// ResumeCommand is the command line that goes on with this session as it is set up.
func (h *Host) ResumeCommand() string { return h.resumeWith(h.shapingFlags()) }

func (h *Host) resumeWith(flags []string) string {
	words := []string{"toolchat", "-c"}
	if h.Demo {
		words = []string{"toolchat", "demo", "-c"}
	}
	return command.Quote(append(words, flags...)...)
}

// CheckResume fails if the pending calls were made under a flag that this run lacks:
// they would act on something else, or run without their hooks. A flag may have a new value.
func (h *Host) CheckResume() error {
	now := h.shapingFlags()
	for _, then := range h.choices.Flags {
		name := "--tools="
		if rest, ok := strings.CutPrefix(then, "--with="); ok {
			name = then[:len(then)-len(rest)+strings.IndexByte(rest, '=')+1]
		}
		if h.Conversation.State().Pending > 0 && !slices.ContainsFunc(now, func(flag string) bool { return strings.HasPrefix(flag, name) }) {
			return fmt.Errorf("the pending calls were made under other flags; go on with: %s", h.resumeWith(h.choices.Flags))
		}
	}
	return nil
}

// noteFlags keeps in the session what the turn that now starts runs under.
func (h *Host) noteFlags() {
	choices := h.choices
	choices.Flags = h.shapingFlags()
	h.choose(choices)
}
