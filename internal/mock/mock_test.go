package mock_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"toolchat/agent/provider"
	"toolchat/internal/mock"
	"toolchat/tools"
)

func TestAClientReadsEachKindOfReply(t *testing.T) {
	release := make(chan struct{})
	server := mock.Start(t, mock.Script(
		mock.Reply{Reasoning: "let me see", Text: "one two ", Pause: release, More: "three", Calls: mock.Calls("look", `{"a":"100%"}`).Calls},
		mock.Reply{Text: "so far", Cut: true},
		mock.Overflow(),
	))
	client, err := provider.New(provider.Config{Name: "mock", API: "chat", BaseURL: server.URL}, mock.Model)
	if err != nil {
		t.Fatal(err)
	}
	request := &provider.Request{System: "Be brief.", Messages: []*tools.Message{{Role: tools.RoleUser, Content: "hi"}}}
	reply, err := client.Generate(t.Context(), request, func(delta provider.Delta) {
		if strings.HasSuffix(delta.Text, "two ") {
			close(release)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if m := reply.Message; m.Content != "one two three" || m.Reasoning != "let me see" || reply.Usage.Total != 15 ||
		m.Calls[0].ID != "call_1_1" || m.Calls[0].Arguments != `{"a":"100%"}` {
		t.Errorf("got %+v, with %+v", m, reply.Usage)
	}

	request.Messages = append(request.Messages, reply.Message, &tools.Message{Role: tools.RoleTool, CallID: "call_1_1", Content: "seen"})
	if reply, err = client.Generate(t.Context(), request, nil); err != nil || !reply.Cut {
		t.Errorf("got %+v, %v; want a cut reply", reply, err)
	}
	if sent := server.Requests()[1]; sent.System != "Be brief." || sent.Prompt() != "hi" || !slices.Equal(sent.Results(), []string{"seen"}) {
		t.Errorf("recorded %+v", sent)
	}
	if _, err = client.Generate(t.Context(), request, nil); !errors.Is(err, provider.ErrOverflow) {
		t.Errorf("got %v, want an overflow", err)
	}
	if _, err = client.Generate(t.Context(), request, nil); err == nil || !strings.Contains(err.Error(), "only 3 replies") {
		t.Errorf("past the script: %v", err)
	}
}

func TestRejectsWhatAStrictServerWould(t *testing.T) {
	const (
		user   = `{"role":"user","content":"hi"}`
		call   = `{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]}`
		result = `{"role":"tool","tool_call_id":"a","content":"x"}`
	)
	history := func(messages ...string) string { return `{"messages":[` + strings.Join(messages, ",") + `]}` }
	for body, want := range map[string]string{
		history(user, call):                            "has no result",
		history(user, call, user):                      "has no result",
		history(user, result):                          "not the next call",
		history(user, call, result, call, result):      "repeated id",
		history(user, `{"role":"assistant"}`, user):    "is empty",
		history(call, result):                          "start with the user",
		`{"tools":[],"messages":[` + user + `]}`:       "tools is empty",
		`{"tools":[{"function":{"name":"no space"}}]}`: "bad or repeated name",
	} {
		server := mock.New(mock.Script(mock.Text("fine")))
		response, err := http.Post(server.URL+"/chat/completions", "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if err := server.Close(); response.StatusCode != http.StatusBadRequest || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %d, %v; want %q", body, response.StatusCode, err, want)
		}
	}
}
