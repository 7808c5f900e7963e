package tools_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"toolchat/tools"
)

// try takes one call through a gate, as a model's would be, and prints what the model sees.
func try(gate *tools.Gate, name, arguments string) {
	endings, _ := gate.CallAll(context.Background(), []tools.Request{{Name: name, Arguments: arguments}})
	fmt.Println(endings[0].Text)
}

// gateFor puts tools in use.
func gateFor(list ...tools.Tool) *tools.Gate {
	var registry tools.Registry
	if err := registry.Register(list...); err != nil {
		panic(err)
	}
	return &tools.Gate{Tools: registry.List()}
}

func ExampleFunc() {
	type searchArgs struct {
		Query string `json:"query" jsonschema:"Search term"`
		Limit int    `json:"limit" default:"2" min:"1"`
	}
	search := tools.Func("search", "Search the catalogue", func(_ context.Context, a searchArgs) ([]string, error) {
		found := []string{"red " + a.Query, "blue " + a.Query, "steel " + a.Query}
		return found[:min(a.Limit, len(found))], nil
	}, tools.ReadOnly)

	gate := gateFor(search)
	try(gate, "search", `{"query": "kettle"}`)
	try(gate, "search", `{"limit": 0}`)
	// Output:
	// ["red kettle","blue kettle"]
	// Error: invalid arguments: query: missing, want a string; limit: got 0, want an integer, at least 1
}

func ExampleDefine() {
	forecast := tools.Define("forecast", "The weather to come", tools.ReadOnly).
		String("city", "City name").
		Integer("days", "How far ahead", tools.Default(1), tools.Between(1, 7)).
		String("unit", "Of temperature", tools.OneOf("C", "F"), tools.Default("C")).
		Run(func(_ context.Context, args tools.Args) tools.Result {
			return tools.OK(fmt.Sprintf("%s, %d days, in °%s", args.String("city"), args.Int("days"), args.String("unit")))
		})

	gate := gateFor(forecast)
	try(gate, "forecast", `{"city": "Oslo", "days": "3"}`)
	try(gate, "forecast", `{"city": "Oslo", "unit": "K"}`)
	// Output:
	// Oslo, 3 days, in °C
	// Error: invalid arguments: unit: got "K", want one of "C", "F"
}

type Shop struct{ orders map[int]string }

type orderArgs struct {
	ID int `json:"id"`
}

func (s *Shop) ToolCancelOrder(_ context.Context, a orderArgs) (string, error) {
	delete(s.orders, a.ID)
	return "cancelled", nil
}

func (s *Shop) ToolCount(context.Context) (int, error) { return len(s.orders), nil }

func (s *Shop) Describe() map[string][]tools.Option {
	return map[string][]tools.Option{
		"ToolCount": {tools.Named("open_orders"), tools.Described("How many orders are open"), tools.ReadOnly},
	}
}

func ExampleRegistry_Scan() {
	var registry tools.Registry
	if err := registry.Scan("", &Shop{orders: map[int]string{1: "kettle"}}); err != nil {
		panic(err)
	}
	for _, tool := range registry.List() {
		fmt.Printf("%s (%s): %s\n", tool.ID(), tool.Effect, tool.Description)
	}
	try(&tools.Gate{Tools: registry.List()}, "open_orders", "")
	// Output:
	// cancel_order@shop (write): Cancel order
	// open_orders@shop (read): How many orders are open
	// 1
}

// nights has its own schema, and a rule that no schema can hold.
type nights struct{}

func (nights) Spec() tools.Spec {
	day := func() *tools.Schema { return &tools.Schema{Type: "string", Format: "date"} }
	return tools.Spec{Name: "nights", Description: "Nights between two dates", Effect: tools.Read, Schema: &tools.Schema{
		Properties: map[string]*tools.Schema{"from": day(), "to": day()},
		Required:   []string{"from", "to"},
	}}
}

func (nights) Validate(args tools.Args) error {
	if args.String("to") <= args.String("from") {
		return errors.New("to must be later than from")
	}
	return nil
}

func (nights) Run(_ context.Context, call *tools.Call) tools.Result {
	from, _ := time.Parse(time.DateOnly, call.Args.String("from")) // the schema has checked both
	to, _ := time.Parse(time.DateOnly, call.Args.String("to"))
	return tools.Data(to.Sub(from).Hours() / 24)
}

func ExampleTool() {
	gate := gateFor(nights{})
	try(gate, "nights", `{"from": "2025-12-30", "to": "2026-01-02"}`)
	try(gate, "nights", `{"from": "2025-12-30", "to": "2025-01-02"}`)
	// Output:
	// 3
	// Error: to must be later than from
}

func ExampleRegistry() {
	search := func(module string) tools.Tool {
		return tools.New(tools.Spec{Name: "search", Module: module}, func(context.Context, *tools.Call) tools.Result {
			return tools.OK("found in " + module)
		})
	}
	var registry tools.Registry
	if err := registry.Register(search("docs"), search("mail")); err != nil {
		panic(err)
	}
	fmt.Println(registry.List().Aliases())
	_, err := registry.Resolve("search")
	fmt.Println(err)

	registry.Remove("@mail")
	tool, _ := registry.Resolve("search")
	fmt.Println(tool.ID())
	// Output:
	// [docs_search mail_search]
	// "search" names several tools; say which: search@docs, search@mail
	// search@docs
}

func ExampleCallFrom() {
	recall := tools.Func("recall", "How the conversation began", func(ctx context.Context, _ struct{}) (string, error) {
		return tools.CallFrom(ctx).Messages()[0].Content, nil
	}, tools.ReadOnly)

	gate := gateFor(recall)
	// An agent sets this to its own conversation.
	gate.Scope.Messages = func() []*tools.Message {
		return []*tools.Message{{Role: tools.RoleUser, Content: "Any red kettles?"}}
	}
	try(gate, "recall", "")
	// Output: Any red kettles?
}

func ExampleResult() {
	stock := tools.Data(map[string]int{"kettle": 3})
	stock.Message = "Counted this morning."
	fmt.Println(stock.Text())
	fmt.Println(tools.Failf("no shelf %d", 9).Text())
	// Output:
	// Counted this morning.
	// {"kettle":3}
	// Error: no shelf 9
}

func ExampleHooks() {
	shout := tools.Define("shout", "Say it loudly", tools.ReadOnly).String("text", "What to say").
		Run(func(_ context.Context, args tools.Args) tools.Result {
			return tools.OK(strings.ToUpper(args.String("text")))
		})

	gate := gateFor(shout)
	gate.Hooks.BeforeTool = append(gate.Hooks.BeforeTool, func(_ context.Context, call *tools.Call) (tools.Decision, error) {
		if call.Args.String("text") == "fire" {
			return tools.Decision{Action: tools.Deny, Reason: "not in a theatre"}, nil
		}
		return tools.Decision{}, nil
	})
	gate.Hooks.AfterTool = append(gate.Hooks.AfterTool, func(_ context.Context, call *tools.Call, result tools.Result, _ time.Duration) error {
		fmt.Println("audit:", call.Tool.Name, result.Success)
		return nil
	})
	try(gate, "shout", `{"text": "bravo"}`)
	try(gate, "shout", `{"text": "fire"}`)
	// Output:
	// audit: shout true
	// BRAVO
	// Error: denied by a hook: not in a theatre
}
