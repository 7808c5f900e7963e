package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"toolchat/config"
)

// A slash is a command typed in the input.
type slash struct {
	name, args, about string
	anyTime           bool // it need not wait for the turn to end
	run               func(m *model, rest string) tea.Cmd
}

func commands() []slash {
	return []slash{
		{"/help", "", "keys and commands", true, func(m *model, _ string) tea.Cmd { return m.open(helpPage()) }},
		{"/tools", "", "browse the tools, and switch them on or off", true, (*model).listTools},
		{"/use", "TOOL…", "switch tools on", false, func(m *model, rest string) tea.Cmd { return m.switchTools(true, rest) }},
		{"/drop", "TOOL…", "switch tools off", false, func(m *model, rest string) tea.Cmd { return m.switchTools(false, rest) }},
		{"/clear-tools", "", "switch all tools off", false, func(m *model, _ string) tea.Cmd { return m.switchTools(false, "*") }},
		{"/run", "TOOL [name=value…]", "run a tool without the model", false, (*model).runTool},
		{"/model", "[NAME]", "go on with another model", false, (*model).chooseModel},
		{"/new", "", "start a new session", false, (*model).newSession},
		{"/sessions", "[QUERY]", "go on with a saved session", false, (*model).listSessions},
		{"/retry", "", "send the last prompt again, in its place", false, (*model).retry},
		{"/undo", "", "take back the last prompt and its answer", false, (*model).undo},
		{"/fork", "", "go on in a copy of this session", false, (*model).fork},
		{"/compact", "", "replace the conversation with a summary, for the model", false, (*model).compact},
		{"/copy", "", "copy the last answer", true, (*model).copyAnswer},
		{"/export", "[FILE]", "write the conversation as Markdown", true, (*model).export},
		{"/request", "", "show the last request as it was sent", true, (*model).showRequest},
		{"/setup", "", "set up a provider", false, func(m *model, _ string) tea.Cmd { return m.open(setup()) }},
		{"/trust", "", "review this folder's tools.toml", false, (*model).trustAgain},
		{"/quit", "", "leave", true, func(*model, string) tea.Cmd { return tea.Quit }},
	}
}

func commandNames() (names []string) {
	for _, command := range commands() {
		names = append(names, command.name)
	}
	return names
}

func commandNamed(name string) *slash {
	if name == "/exit" {
		name = "/quit"
	}
	if at := slices.Index(commandNames(), name); at >= 0 {
		return &commands()[at]
	}
	return nil
}

// commandIn returns the command that typed begins with, or nil for a prompt, which may begin with /etc/hosts or /*.
func commandIn(typed string) (*slash, error) {
	words := strings.Fields(typed)
	name, command := words[0], commandNamed(words[0])
	switch {
	case typed[0] != '/' || strings.ContainsFunc(name[1:], func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }):
		return nil, nil
	case name == "/add":
		return nil, errors.New("tools are added in another terminal, and this chat picks them up:\n" + addExample)
	case command == nil:
		return nil, fmt.Errorf("there is no command %s; %s\nTo send it as text, put a space in front", name, config.Suggest(name, commandNames()))
	case command.args == "" && len(words) > 1:
		return nil, fmt.Errorf("%s takes nothing after it", name)
	}
	return command, nil
}

func (m *model) runCommand(sent message) tea.Cmd {
	m.transcript.follow()
	if m.turn == nil && m.question == nil && sent.command.name != "/quit" && !m.reload() {
		m.queue = slices.Insert(m.queue, 0, sent) // until the question of trust is answered
		return nil
	}
	return sent.command.run(m, strings.TrimSpace(strings.TrimPrefix(sent.text, strings.Fields(sent.text)[0])))
}

func (m *model) trustAgain(string) tea.Cmd {
	if m.declined = false; m.reload() && m.lastError == "" {
		return m.say("There is nothing here that waits for trust.")
	}
	return nil
}
