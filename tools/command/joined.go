package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolchat/tools"
)

// confine checks the paths that the line makes by joining a path to other text, as in
// docs/{{page:path}}.md, since the gate has seen only the value. It returns the likely secrets.
func (l *line) confine(call *tools.Call, dir string) (secrets []string, err error) {
	for _, w := range l.joined {
		at := slices.IndexFunc(w.pieces, func(p piece) bool { return p.slot != nil && p.slot.isPath() })
		if !slices.ContainsFunc(w.pieces, func(p piece) bool { return p.slot != nil && !p.slot.authored(call) }) {
			continue
		}
		before, name := spell(call, w.pieces[:at]), spell(call, w.pieces[at:])
		before = before[strings.LastIndexAny(before, "=:@")+1:] // an option, or a host
		root, slash := call.Root(), strings.LastIndexByte(before, '/')+1
		switch folder := before[:slash]; {
		case strings.HasPrefix(before, "-") && folder == "":
		case folder == "":
			name = before + name
		case filepath.IsLocal(folder) && !strings.HasPrefix(folder, "~/"):
			root, name = dir, before+name
		default: // the author has chosen a place outside
			if root, name = folder, before[slash:]+name; strings.HasPrefix(folder, "~/") {
				root = os.Getenv("HOME") + folder[1:]
			} else if !filepath.IsAbs(folder) {
				root = filepath.Join(dir, folder)
			}
			if _, err := os.Stat(root); err != nil {
				continue // it is no folder of this machine's
			}
		}
		found, err := tools.Confine(root, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.pieces[at].slot.param.Name, err)
		}
		secrets = append(secrets, found...)
	}
	return secrets, nil
}

// spell is the text of pieces. Of the expansions, it knows only variables from the environment.
func spell(call *tools.Call, pieces []piece) (text string) {
	for _, p := range pieces {
		if text += p.text; p.slot != nil {
			text += call.Args.String(p.slot.param.Name)
		} else if name := p.variable(); name != "" {
			text += os.Getenv(name)
		}
	}
	return text
}
