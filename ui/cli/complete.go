package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"toolchat/agent/host"
	"toolchat/tools"
	"toolchat/ui/show"
)

const noFiles = cobra.ShellCompDirectiveNoFileComp

// completing gives the completions that list finds in the tools files. It starts no server and says nothing.
func (a *app) completing(directive cobra.ShellCompDirective, list func(view host.View, typed string) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		h, err := host.Open(host.Options{Starter: a.Starter, Go: a.Go, ToolsFile: a.ToolsFile, Mode: host.Call, NoSave: true})
		if err != nil {
			return nil, noFiles
		}
		defer h.Close()
		return slices.DeleteFunc(list(h.View(), typed), func(word string) bool { return !strings.HasPrefix(word, typed) }), directive
	}
}

// toolNames completes the last name of a list with commas.
func toolNames(view host.View, typed string) (words []string) {
	for _, tool := range view.Box.Granted {
		words = append(words, typed[:strings.LastIndex(typed, ",")+1]+tool.Alias+"\t"+show.Line(tool.Description, 60))
	}
	return words
}

func paramWords(prefix string, tool *tools.Entry, typed string) (words []string) {
	for _, p := range tool.Params() {
		start := prefix + p.Name + "="
		if !strings.HasPrefix(typed, start) {
			words = append(words, start+"\t"+show.Line(p.Description, 60))
			continue
		}
		for _, value := range p.Enum {
			words = append(words, start+tools.Text(value))
		}
		if p.Type == tools.TypeBoolean {
			words = append(words, start+"true", start+"false")
		}
	}
	return words
}

func (a *app) completeTool(cmd *cobra.Command, words []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(words) > 0 {
		return nil, noFiles
	}
	return a.completing(noFiles, toolNames)(cmd, words, typed)
}

func (a *app) completeCall(cmd *cobra.Command, words []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(words) == 0 {
		return a.completeTool(cmd, words, typed)
	}
	return a.completing(noFiles|cobra.ShellCompDirectiveNoSpace, func(view host.View, typed string) []string {
		if tool, err := view.Box.Granted.Resolve(words[0]); err == nil {
			return paramWords("", tool, typed)
		}
		return nil
	})(cmd, words, typed)
}

func (a *app) completeForm(cmd *cobra.Command, words []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.completing(noFiles, func(view host.View, _ string) []string { return slices.Sorted(maps.Keys(view.Forms)) })(cmd, words, typed)
}

func completeSession(_ *cobra.Command, _ []string, typed string) (words []string, _ cobra.ShellCompDirective) {
	list, _ := store().List("") // nothing is offered if they cannot be read
	for _, s := range list {
		if strings.HasPrefix(s.ID, typed) {
			words = append(words, s.ID+"\t"+show.Line(s.Title, 60))
		}
	}
	return words, noFiles | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeFlags(root *cobra.Command) {
	for flag, complete := range map[string]cobra.CompletionFunc{
		"use":     a.completing(noFiles, toolNames),
		"allow":   a.completing(noFiles, toolNames),
		"session": completeSession,
		"with": a.completing(noFiles|cobra.ShellCompDirectiveNoSpace, func(view host.View, typed string) (words []string) {
			for _, tool := range view.Box.Granted {
				words = append(words, paramWords(tool.Alias+".", tool, typed)...)
			}
			return words
		}),
		"agent": a.completing(noFiles, func(view host.View, _ string) (words []string) {
			for _, agent := range view.Agents {
				words = append(words, agent.Name)
			}
			return words
		}),
	} {
		_ = root.RegisterFlagCompletionFunc(flag, complete) // fails only for a flag that does not exist
	}
}
