package chat

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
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
