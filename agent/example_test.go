package agent_test

import (
	"context"
	"fmt"

	"toolchat/agent"
	"toolchat/agent/demo"
	"toolchat/agent/event"
	"toolchat/agent/provider"
	"toolchat/tools"
)

type searchArgs struct {
	Query string `json:"query" jsonschema:"Search term"`
}

var search = tools.Func("search", "Search the catalogue", func(_ context.Context, args searchArgs) ([]string, error) {
	return []string{"red " + args.Query}, nil
}, tools.ReadOnly)

func Example() {
	ctx := context.Background()
	model, err := provider.Open(ctx, "") // finds a key or a local server
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(agent.New(model, search).Ask(ctx, "Any red kettles?"))
}

// An agent is a tool of another, and a conversation gives the events of both.
func ExampleAgent_Tool() {
	clerk := agent.New(nil, search) // on its caller's model
	lead := agent.New(demo.Model{}, clerk.Tool("ask_clerk", "Ask about the stock"))

	var conversation agent.Conversation
	for e := range conversation.Send(context.Background(), lead, agent.Prompt("ask_clerk message=search")) {
		switch e := e.(type) {
		case *event.ToolStart:
			fmt.Printf("%q calls %s\n", e.Agent, e.Tool)
		case *event.Done:
			fmt.Println(e.Status)
		}
	}
	// Output:
	// "" calls ask_clerk
	// "ask_clerk" calls search
	// finished
}
