package tools_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

type HTTPDesk struct{}

func (HTTPDesk) ToolGetHTTPStatus(_ context.Context, a orderArgs) (orderArgs, error) { return a, nil }
func (HTTPDesk) ToolListIDs(context.Context) ([]int, error)                          { return nil, errors.New("none") }
func (HTTPDesk) Toolbox()                                                            {}
func (HTTPDesk) Close()                                                              {}
func (HTTPDesk) ToolWhoAmI(ctx context.Context) (tools.Result, error) {
	return tools.OK(tools.CallFrom(ctx).Tool.ID()), nil
}

type (
	wrongForm      struct{ HTTPDesk }
	wrongArguments struct{ HTTPDesk }
	wrongName      struct{ HTTPDesk }
)

func (wrongForm) ToolBad(string) error                              { return nil }
func (wrongArguments) ToolBad(context.Context, int) (string, error) { return "", nil }
func (wrongName) Describe() map[string][]tools.Option               { return map[string][]tools.Option{"Close": nil} }

func TestScan(t *testing.T) {
	var registry tools.Registry
	expect.Equal(t, registry.Scan("", HTTPDesk{}), nil)
	expect.Equal(t, strings.Join(registry.List().Aliases(), " "), "get_http_status list_ids who_am_i")
	gate := &tools.Gate{Tools: registry.List(), Typed: true}
	endings, _ := gate.CallAll(t.Context(), append(requests("list_ids who_am_i"), tools.Request{Name: "get_http_status", Arguments: `{"id":"7"}`}))
	expect.Equal(t, texts(endings), `Error: none | who_am_i@http_desk | {"id":7}`)

	expect.Equal(t, registry.Scan("other", &HTTPDesk{}), nil)
	expect.Equal(t, registry.Remove("list_*@other", "@http_desk"), 4)
	expect.Equal(t, strings.Join(registry.List().Aliases(), " "), "get_http_status who_am_i")
}

func TestScanRegistersNothingAfterAMistake(t *testing.T) {
	for want, value := range map[string]any{
		"make it a func": wrongForm{}, "must be a struct": wrongArguments{}, "describes Close": wrongName{},
		"pass a pointer": Shop{}, "nil *": (*Shop)(nil), "nil": nil,
	} {
		var registry tools.Registry
		if err := registry.Scan("m", value); err == nil || !strings.Contains(err.Error(), want) || len(registry.List()) > 0 {
			t.Errorf("%T gave %v, want %q", value, err, want)
		}
	}
}

func TestAToolRunDirectlyFindsItsCall(t *testing.T) {
	tool := tools.Func("t", "", func(ctx context.Context, _ struct{}) (string, error) { return tools.CallFrom(ctx).ID, nil })
	expect.Equal(t, tool.Run(t.Context(), &tools.Call{ID: "7"}).Text(), "7")
}
