package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"toolchat/agent/event"
	"toolchat/agent/host"
	"toolchat/config"
	"toolchat/tools"
	"toolchat/ui/show"
)

// How a test came out.
const (
	passed  = "ok  "
	failing = "FAIL"
	skipped = "skip"
)

func (a *app) testCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "test [TOOL]",
		Short:             "Run the tests written beside the tools",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeTool,
		RunE: func(cmd *cobra.Command, words []string) error {
			scratch, err := os.MkdirTemp("", "toolchat-test-")
			if err != nil {
				return failed(err)
			}
			defer os.RemoveAll(scratch)
			a.Scratch, a.NoSave = scratch, true
			return a.withHost(cmd.Context(), host.Call, []string{}, func(h *host.Host) error { return a.test(cmd.Context(), h, words) })
		},
	}
}

func (a *app) test(ctx context.Context, h *host.Host, patterns []string) error {
	box := h.View().Box
	set, err := box.Granted, error(nil)
	if len(patterns) > 0 {
		if set, err = set.Select(patterns...); err != nil {
			return err
		}
	}
	counts := map[string]int{}
	for _, tool := range set {
		decl := box.Decl(tool)
		if decl == nil {
			continue
		}
		for _, test := range decl.Tests {
			verdict, why := a.runTest(ctx, h, tool, test, decl.Form != "")
			counts[verdict]++
			line := strings.TrimSpace(fmt.Sprintf("%s %s  %s", verdict, tool.Alias, show.Args(test.Args, 60)))
			if why != "" {
				line += fmt.Sprintf("\n     %s: %s", test.At(), why)
			}
			if err := a.print("%s", line); err != nil || ctx.Err() != nil {
				return errors.Join(err, ctx.Err())
			}
		}
	}
	if len(counts) == 0 {
		return a.print("No tests. Write one beside a tool: [[tools.NAME.tests]] with args = {…} and contains = \"…\"")
	}
	err = a.print("%d passed, %d failed, %d skipped", counts[passed], counts[failing], counts[skipped])
	switch {
	case counts[failing] > 0:
		return exitFailed
	case counts[skipped] > 0:
		return exitUnapproved
	}
	return err
}

// runTest gives a verdict and its reason. A harmless tool writes only to the scratch database.
func (a *app) runTest(ctx context.Context, h *host.Host, tool *tools.Entry, test config.Test, harmless bool) (verdict, why string) {
	if tool.Effect == tools.Write && !harmless && !a.Yes && !tool.Matches(a.Allow...) {
		return skipped, fmt.Sprintf("it writes; run it with --allow %s or --yes", tool.Alias)
	}
	h.NewSession()
	var end *event.ToolEnd
	for e := range h.RunGranted(ctx, tool.Alias, test.Args, harmless) {
		if e, ok := e.(*event.ToolEnd); ok && e.Parent == "" {
			end = e
		}
	}
	got := fmt.Sprintf("%q", tools.Clip(end.Output, 600))
	switch {
	case end.Needs != "":
		return skipped, "it asks first; run it with " + end.Needs
	case test.Fails && end.OK:
		return failing, "it should fail, but gave " + got
	case !test.Fails && !end.OK:
		return failing, "it failed with " + got
	case test.Contains != nil && !strings.Contains(end.Output, *test.Contains):
		return failing, fmt.Sprintf("want it to contain %q, got %s", *test.Contains, got)
	case test.Equals != nil && strings.TrimRight(end.Output, "\r\n") != strings.TrimRight(tools.OK(*test.Equals).Text(), "\r\n"):
		return failing, fmt.Sprintf("want %q, got %s", *test.Equals, got)
	}
	return passed, ""
}
