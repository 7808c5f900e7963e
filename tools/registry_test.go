package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func modules(ids ...string) tools.Set {
	var list []tools.Tool
	for _, id := range ids {
		name, module, _ := strings.Cut(id, "@")
		list = append(list, idle(name, func(s *tools.Spec) { s.Module = module }))
	}
	return gateFor(list...).Tools
}

func TestAliasesAreValidAndDistinct(t *testing.T) {
	long := strings.Repeat("x", 70)
	aliases := modules("b@a", "b@c", "a_b@d", "é.x@a", "è.x@a", long+"1@a", long+"2@a").Aliases()
	for i, alias := range aliases {
		if !tools.ValidName(alias) || slices.Index(aliases, alias) != i {
			t.Errorf("%q among %q", alias, aliases)
		}
	}
	var registry tools.Registry
	if registry.Register(idle("a"), idle("a")) == nil || registry.Register(idle("")) == nil {
		t.Error("a repeated or empty name was accepted")
	}
}

func TestSelect(t *testing.T) {
	set := modules("find@docs", "find@mail", "send@mail", "git_log@user")
	for patterns, want := range map[string]string{
		"send git_*":  "[send git_log] <nil>",
		"@mail":       "[mail_find send] <nil>",
		"find@d*":     "[docs_find] <nil>",
		"mail_find":   "[mail_find] <nil>",
		"find":        `[] "find" names several tools; say which: find@docs, find@mail`,
		"send gitlog": `[] no tool is named "gitlog"; did you mean "git_log"?`,
		"[":           `[] no tool is named "["`,
	} {
		got, err := set.Select(strings.Fields(patterns)...)
		expect.Equal(t, fmt.Sprint(got.Aliases(), " ", err), want)
	}
}
