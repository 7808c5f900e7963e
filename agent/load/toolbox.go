package load

import (
	"fmt"
	"slices"
	"strings"

	"toolchat/config"
	"toolchat/tools"
)

// A Toolbox is a snapshot's tools together with those that servers have brought.
type Toolbox struct {
	All         tools.Set // also those that are not granted
	Granted     tools.Set
	On          tools.Set // from the start
	Suggestions []Suggestion

	decls map[string]*config.Tool // by id
}

// Decl is a tool's declaration, or nil if it comes from a server or the program.
func (b *Toolbox) Decl(tool *tools.Entry) *config.Tool { return b.decls[tool.ID()] }

// Toolbox registers the tools and hands the snapshot's agents theirs, so it must
// not be called during a turn. Each fix is TOOL.PARAM=VALUE.
func (s *Snapshot) Toolbox(served []tools.Tool, fixes []string) (*Toolbox, error) {
	box := &Toolbox{decls: make(map[string]*config.Tool, len(s.declared))}
	list := make([]tools.Tool, 0, len(s.declared)+len(served))
	for _, d := range s.declared {
		list = append(list, d.tool)
	}
	list = append(list, served...)
	var err error
	if box.All, err = register(list); err != nil {
		return nil, err
	}
	if len(fixes) > 0 {
		for _, fix := range fixes {
			if err := s.fix(list, box.All, fix); err != nil {
				return nil, fmt.Errorf("--with %s: %w", fix, err)
			}
		}
		box.All, _ = register(list) // the names are the same as before
	}

	for i, tool := range box.All {
		var file *config.File
		if i < len(s.declared) && s.declared[i].decl != nil {
			box.decls[tool.ID()], file = s.declared[i].decl, s.declared[i].decl.File
		} else if at := slices.IndexFunc(s.Servers, func(d *config.Server) bool { return d.Name == tool.Module }); at >= 0 {
			file = s.Servers[at].File
		}
		if granted, on := s.permits(file, tool.Matches); granted {
			if box.Granted = append(box.Granted, tool); on {
				box.On = append(box.On, tool)
			}
		}
	}
	for _, decl := range s.Agents {
		s.agents[decl.Name].Tools = box.Granted.Filter(func(e *tools.Entry) bool { return e.Matches(decl.Tools...) })
	}
	box.Suggestions = s.suggestions(box.Granted)
	return box, nil
}

func register(list []tools.Tool) (tools.Set, error) {
	var registry tools.Registry
	err := registry.Register(list...)
	return registry.List(), err
}

// fix replaces a tool in list by one with a parameter fixed. all is list, registered.
func (s *Snapshot) fix(list []tools.Tool, all tools.Set, fix string) error {
	target, value, hasValue := strings.Cut(fix, "=")
	name, param, hasParam := strings.Cut(target, ".")
	if !hasValue || !hasParam {
		return fmt.Errorf("write it as TOOL.PARAM=VALUE")
	}
	tool, err := all.Resolve(name)
	if err != nil {
		if len(all) == len(s.declared) && s.ServerMayHave(name) {
			return nil // its turn comes once the servers are up
		}
		return err
	}
	at := slices.Index(all, tool)
	list[at] = tools.Configure(list[at], func(spec *tools.Spec) { err = spec.Fix(tools.Args{param: tools.JSON(value)}) })
	return err
}

// ServerMayHave reports whether a pattern may name a tool of some server.
func (s *Snapshot) ServerMayHave(pattern string) bool {
	return slices.ContainsFunc(s.Servers, func(d *config.Server) bool { return s.couldName([]string{pattern}, d.Name) })
}
