package command

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
)

// refuse returns why these values would not reach the program as mere data.
func (l *line) refuse(call *tools.Call, args values) error {
	size := 0
	for _, s := range l.slots {
		if s.quoting == inComment {
			continue
		}
		words := s.words(args)
		for _, word := range words {
			size += execSize(word)
			if err := passable(s.param.Name, word, size+len(l.source)); err != nil {
				return err
			}
		}
		if err := s.refuse(call, words); err != nil {
			return fmt.Errorf("%s: %w", s.param.Name, err)
		}
	}
	for _, w := range l.operands {
		if err := refuseOption(w, call, args.Args); err != nil {
			return err
		}
	}
	return nil
}

func (s *slot) refuse(call *tools.Call, words []string) error {
	if s.authored(call) {
		return nil
	}
	switch {
	case s.afterOption && len(words) == 0 && call.Args.Has(s.param.Name):
		return fmt.Errorf("is empty, so the option before %s would take the next word; give at least one item", s)
	case s.inWord && s.free() && s.param.Min == nil && !s.param.Required() && strings.Join(words, "") == "":
		return errors.New("is empty, which would change the word that it is part of; give a value or leave it out, or have the tool set min = 0")
	case s.single && !s.flagged() && len(words) != 1:
		return fmt.Errorf("must be one item, since the word after %s is run as a command", s)
	}
	for _, value := range call.Args.Strings(s.param.Name) {
		shown := tools.Shorten(value, 60)
		switch {
		case s.inFind && (value == ";" || value == "+" || strings.Contains(value, "{}")):
			return fmt.Errorf("%q has a meaning of its own to find -exec; give another value", shown)
		case s.afterFolder && s.isPath() && value != "" && !filepath.IsLocal(value):
			return fmt.Errorf("%q is joined to a folder; give a relative path that stays inside it", shown)
		}
	}
	if s.banned == "" || !s.free() {
		return nil
	}
	text := call.Args.String(s.param.Name)
	if s.spreads {
		text = strings.Join(call.Args.Strings(s.param.Name), "")
	}
	if at := strings.IndexAny(text, s.banned); at >= 0 {
		return fmt.Errorf("holds %c, which this command's echo or printf would interpret; leave it out, or have the tool use %s",
			text[at], strings.Replace(asPrintf, "{{x}}", s.String(), 1))
	}
	return nil
}

// refuseOption refuses a free string that makes w begin like an option.
// An expansion before it counts as empty, which it may be.
func refuseOption(w word, call *tools.Call, args tools.Args) error {
	var first *slot // the one that gives the word its first character
	texts := []string{""}
	for _, p := range w.pieces {
		if p.slot != nil && texts[0] == "" {
			first = p.slot
		}
		switch {
		case p.slot == nil:
			texts[0] += p.text
		case p.slot.spreads:
			texts = args.Strings(p.slot.param.Name)
		default:
			texts[0] += args.String(p.slot.param.Name)
		}
	}
	if first == nil || !first.free() || first.flagged() || first.authored(call) || first.param.AllowDash || first.param.Element().AllowDash {
		return nil
	}
	at := slices.IndexFunc(texts, looksLikeOption)
	if at < 0 {
		return nil
	}
	return fmt.Errorf("%s: %q would be read as an option; give a value that does not begin with - (for a file, put ./ in front), "+
		"or have the tool put -- before %s or set allow_dash = true", first.param.Name, tools.Shorten(texts[at], 60), first)
}
