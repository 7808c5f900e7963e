package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Options say which files to read.
type Options struct {
	Starter   string // the text of the first layer
	Workspace string // absolute, with links resolved
	// File, if set, takes the place of the project's file and the starter.
	File string
	// Inspect applies a project's file without trust. It is for showing and
	// checking the file, never for running what it declares.
	Inspect bool
}

// Config is what the layers come to.
type Config struct {
	Settings
	Files     []*File // that apply, earliest first
	Tools     []*Tool
	Forms     []*Form
	Agents    []*Agent
	Providers []*Provider
	Servers   []*Server
	Hooks     []*Hook
	Project   Project
	// Digest changes whenever a file that applies does.
	Digest string

	globs []string
}

// Load reads the starter, the user's file and the project's, in that order. The
// error is [Problems], and the Config then holds whatever could be understood.
func Load(options Options) (*Config, error) {
	c := &Config{Project: Project{Path: filepath.Join(options.Workspace, FileName)}}
	top := func(path, module string, content []byte, err error) *layer {
		l := &layer{workspace: options.Workspace}
		if err != nil {
			l.unreadable(path, err)
		} else {
			l.add(&File{Path: path, Module: module}, content)
		}
		return l
	}

	var layers []*layer
	named, _ := filepath.Abs(options.File) // fails only with no working folder, and then so does reading
	if options.File == "" || !sameFile(named, UserFile()) {
		content, err := read(UserFile())
		if absent(err) {
			err = nil // its tools.d may still be there
		}
		layers = append(layers, top(UserFile(), "user", content, err))
	}
	if options.File != "" {
		content, err := read(named)
		layers = append(layers, top(named, "project", content, err))
	} else if regular(c.Project.Path) && !sameFile(c.Project.Path, UserFile()) {
		if content, err := read(c.Project.Path); err != nil || Text(content) != Text([]byte(options.Starter)) {
			if l := c.Project.admit(options.Inspect, func() *layer { return top(c.Project.Path, "project", content, err) }); l != nil {
				layers = append(layers, l)
			}
		}
	}
	if options.File == "" && wantsStarter(layers) {
		layers = slices.Insert(layers, 0, top("", "starter", []byte(options.Starter), nil))
	}

	var problems Problems
	for _, l := range layers {
		c.merge(l)
		problems = append(problems, l.problems...)
	}
	return c, problems.Err()
}

// admit sets the project's trust, and returns its layer if that applies.
func (p *Project) admit(inspect bool, parse func() *layer) *layer {
	trusted, found := p.record()
	if p.Trust = Untrusted; !found && !inspect {
		return nil
	}
	l := parse()
	p.Files, p.digest = l.files, l.digest()
	if trusted == p.digest {
		p.Trust = Trusted
	} else if found {
		p.Trust = Changed
	}
	if p.Trust != Trusted && !inspect {
		return nil
	}
	return l
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

func wantsStarter(layers []*layer) bool {
	wanted := true
	for _, l := range layers {
		for _, f := range slices.Backward(l.files) {
			if f.Starter != nil {
				wanted = *f.Starter
			}
		}
	}
	return wanted
}

// merge lays a layer over the earlier ones.
func (c *Config) merge(l *layer) {
	c.Files, c.globs = append(c.Files, l.files...), append(c.globs, l.globs...)
	c.Digest = hash([]byte(c.Digest + l.digest()))
	for _, f := range slices.Backward(l.files) { // a file beats what it includes
		c.Model, c.System = cmp.Or(f.Model, c.Model), cmp.Or(f.System, c.System)
		c.MaxSteps, c.TokenBudget = cmp.Or(f.MaxSteps, c.MaxSteps), cmp.Or(f.TokenBudget, c.TokenBudget)
		c.MaxNesting = cmp.Or(f.MaxNesting, c.MaxNesting)
		if f.Has("admin_groups") {
			c.AdminGroups = f.AdminGroups
		}
	}
	c.Tools = replace(c.Tools, l, func(f *File) []Tool { return f.Tools }, true)
	c.Forms = replace(c.Forms, l, func(f *File) []Form { return f.Forms }, false)
	c.Agents = replace(c.Agents, l, func(f *File) []Agent { return f.Agents }, false)
	c.Providers = replace(c.Providers, l, func(f *File) []Provider { return f.Providers }, false)
	c.Servers = replace(c.Servers, l, func(f *File) []Server { return f.Servers }, false)
	for _, f := range l.files {
		for i := range f.Hooks {
			c.Hooks = append(c.Hooks, &f.Hooks[i])
		}
	}
}

type declared interface{ decl() Decl }

func (d Decl) decl() Decl { return d }

// replace drops earlier declarations that the layer has by name, and adds the
// layer's. Within it, a name may repeat only in another module, if at all.
func replace[T declared](earlier []*T, l *layer, of func(*File) []T, perModule bool) []*T {
	var added []*T
	names, first := map[string]bool{}, map[[2]string]Pos{}
	for _, f := range l.files {
		list := of(f)
		for i := range list {
			d := list[i].decl()
			id := [2]string{d.Name}
			if perModule {
				id[1] = f.Module
			}
			if at, twice := first[id]; twice {
				l.problems.Add(d.At(), d.Name+" is already declared at "+at.String(), "give one of them another name")
				continue
			}
			names[d.Name], first[id], added = true, d.At(), append(added, &list[i])
		}
	}
	return append(slices.DeleteFunc(earlier, func(item *T) bool { return names[(*item).decl().Name] }), added...)
}

// Owns reports whether toolchat reads a real, absolute path as its own: now, or
// as soon as there is a file there. Writing to one can change what runs unasked.
func (c *Config) Owns(path string) bool {
	within := func(dir string) bool {
		relative, err := filepath.Rel(realPath(dir), path)
		return err == nil && filepath.IsLocal(relative)
	}
	return strings.EqualFold(filepath.Base(path), FileName) || within(DataDir()) || within(filepath.Dir(UserFile())) ||
		within(filepath.Join(filepath.Dir(c.Project.Path), "tools.d")) ||
		slices.ContainsFunc(c.Files, func(f *File) bool { return realPath(f.Path) == path }) ||
		slices.ContainsFunc(c.globs, func(glob string) bool {
			dir, rest := doublestar.SplitPattern(glob)
			return doublestar.MatchUnvalidated(escapeGlob(realPath(dir))+"/"+rest, filepath.ToSlash(path))
		})
}

func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
