package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"toolchat/config"
	"toolchat/tools"
	"toolchat/tools/template"
)

func (s *Snapshot) loadTools() {
	// A long list is shared among the cores, each with its own copy of the snapshot to fill.
	var parts []*Snapshot
	var workers sync.WaitGroup
	for decls := range slices.Chunk(s.Tools, max(len(s.Tools)/runtime.GOMAXPROCS(0)+1, 32)) {
		part := *s
		part.problems, parts = nil, append(parts, &part)
		workers.Go(func() { part.declare(decls) })
	}
	workers.Wait()
	for _, part := range parts {
		s.declared, s.problems = append(s.declared, part.declared...), append(s.problems, part.problems...)
	}
	for _, tool := range s.options.Go {
		name := tool.Spec().Name
		if !slices.ContainsFunc(s.Tools, func(t *config.Tool) bool { return t.Builtin == name || t.Name == name }) {
			module := func(spec *tools.Spec) { spec.Module = cmp.Or(spec.Module, tools.KindGo) }
			s.declared = append(s.declared, declared{tool: tools.Configure(tool, module)})
		}
	}
}

func (s *Snapshot) declare(decls []*config.Tool) {
	for _, decl := range decls {
		if decl.Broken {
			continue
		}
		if tool := s.tool(decl); tool != nil {
			s.declared = append(s.declared, declared{tool, decl})
		}
	}
}

// tool builds one declaration, or reports its mistakes and returns nil.
func (s *Snapshot) tool(decl *config.Tool) tools.Tool {
	before := len(s.problems)
	if !tools.ValidName(decl.Name) {
		s.mistake("tool", decl.Decl, errors.New("models accept only letters, digits, _ and - in a name, at most 64; rename it"))
	}
	for key, text := range map[string]*string{"jq": &decl.JQ, "dir": &decl.Dir, "root": &decl.Root, "database": &decl.Database} {
		var err error
		if *text, err = template.Literal(*text); err != nil {
			s.mistake("tool", decl.Decl, fmt.Errorf("%s: %w", key, err), key)
		}
	}
	spec := tools.Spec{Name: decl.Name, With: decl.With}
	common(decl)(&spec)
	params := s.params("tool", decl.Decl, decl.Params)
	if decl.Has("schema") {
		var err error
		if spec.Schema, err = tools.ParseSchema([]byte(decl.Schema)); err != nil {
			s.mistake("tool", decl.Decl, err, "schema")
		}
	}
	if len(s.problems) > before {
		return nil
	}
	tool, err := s.build(decl, spec, params)
	if err != nil {
		s.mistake("tool", decl.Decl, err, decl.Kind())
	}
	if tool == nil || err != nil {
		return nil
	}
	// Some kinds come with a declaration of their own, and only now are all parameters known.
	return tools.Configure(tool, common(decl), func(spec *tools.Spec) {
		if kind := decl.Kind(); kind == "builtin" || kind == "form" || kind == "agent" {
			if err := spec.Refine(params); err != nil {
				s.mistake("tool", decl.Decl, fmt.Errorf("params: %w", err), "params")
			}
		}
		if condition := string(decl.Ask); condition != "" && condition[0] == '"' {
			if spec.AskIf, err = s.askIf(tools.Text(decl.Ask), schemaParams(spec.Schema)); err != nil {
				s.mistake("tool", decl.Decl, errors.New("ask: "+err.Error()), "ask")
			}
		}
		spec.With = nil
		if err := spec.Fix(fixed(decl, spec.Paths)); err != nil {
			s.mistake("tool", decl.Decl, errors.New("with: "+err.Error()), "with")
		}
	})
}

// common applies the keys that any tool may have.
func common(decl *config.Tool) tools.Option {
	at, version := decl.At(), decl.Digest()
	return func(spec *tools.Spec) {
		spec.Name, spec.Module, spec.Version = decl.Name, decl.File.Module, version
		spec.Source = tools.Source{File: at.File, Line: at.Line}
		spec.Description = cmp.Or(decl.Description, spec.Description)
		spec.Effect = cmp.Or(tools.Effect(decl.Effect), spec.Effect)
		spec.Timeout, spec.MaxOutput = cmp.Or(decl.Timeout, spec.Timeout), cmp.Or(decl.MaxOutput, spec.MaxOutput)
		spec.Root = cmp.Or(decl.File.Resolve(decl.Root), spec.Root)
		switch string(decl.Ask) {
		case "true":
			spec.Ask = tools.AskAlways
		case "false":
			spec.Ask = tools.AskNever
		}
	}
}

// fixed is the with table, its paths made relative to the file that holds it.
func fixed(decl *config.Tool, paths []string) tools.Args {
	with := tools.Args(maps.Clone(decl.With))
	if decl.Builtin == sqlQuery {
		paths = []string{"database"}
	} else if decl.Root != "" {
		return with
	}
	for _, name := range paths {
		if with.Has(name) && with[name][0] == '"' {
			with[name] = tools.JSON(decl.File.Resolve(with.String(name)))
		}
	}
	return with
}

func (s *Snapshot) params(noun string, owner config.Decl, decls []config.Param) []tools.Param {
	params := make([]tools.Param, len(decls))
	for i, decl := range decls {
		params[i] = param(decl)
		if err := params[i].Check(); err != nil && !decl.Broken {
			s.mistake(noun+" "+owner.Name+":", decl.Decl, err)
		}
	}
	return params
}

func param(decl config.Param) tools.Param {
	p := tools.Param{
		Name: decl.Name, Type: tools.Type(decl.Type), Description: decl.Description, Example: decl.Example,
		Enum: decl.Enum, Min: decl.Min, Max: decl.Max, Pattern: decl.Pattern, Format: decl.Format,
		Default: decl.Default, Optional: decl.Required != nil && !*decl.Required, Flag: decl.Flag, AllowDash: decl.AllowDash,
	}
	if decl.Items != nil {
		p.Items = new(param(*decl.Items))
	}
	return p
}

func schemaParams(schema *tools.Schema) []string {
	if schema == nil {
		return nil
	}
	return tools.Names(tools.ParamsOf(schema))
}
