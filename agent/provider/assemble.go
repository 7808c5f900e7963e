package provider

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// A fragment is a piece of a call. Any field may be missing, or mislead.
type fragment struct {
	index     string // as written; empty if there is none
	id, name  string
	arguments string
	state     string
}

// argumentText accepts arguments as a string of JSON, or as JSON itself.
func argumentText(value gjson.Result) string {
	if value.Type == gjson.JSON {
		return value.Raw
	}
	return value.String()
}

// A part is a call under construction.
type part struct {
	index, id, name, state string

	arguments []byte
	latest    int  // where the latest piece of arguments begins
	restated  bool // that piece repeats and extends all that came before
}

// closed reports whether the arguments are a whole object already.
func (p *part) closed() bool {
	return bytes.HasSuffix(bytes.TrimSpace(p.arguments), []byte("}")) && gjson.ValidBytes(p.arguments)
}

// An assembler puts fragments together.
type assembler struct {
	declared []tools.Declaration
	parts    []*part
	size     int
}

func (a *assembler) add(f fragment) {
	if f.id+f.name == "" && f.arguments == "" && f.state == "" {
		return
	}
	p := a.owner(f)
	if p == nil || !a.rename(p, f.name) {
		p = a.begin(f.index)
		p.name = f.name
	}
	a.extend(p, f)
}

func (a *assembler) begin(index string) *part {
	p := &part{index: index}
	a.parts = append(a.parts, p)
	return p
}

// extend adds a fragment to the call that it is known to belong to.
func (a *assembler) extend(p *part, f fragment) {
	a.size += len(f.arguments) + len(f.state) + len(f.id) + len(f.name)
	p.id, p.state = cmp.Or(p.id, f.id), cmp.Or(f.state, p.state)
	if f.arguments != "" {
		before := p.arguments
		if p.restated {
			before = before[p.latest:]
		}
		p.restated = len(before) > 0 && len(before) <= len(f.arguments) && f.arguments[:len(before)] == string(before)
		p.latest, p.arguments = len(p.arguments), append(p.arguments, f.arguments...)
	}
}

// replace takes arguments that are given again as a whole. Empty ones do not count.
func (a *assembler) replace(p *part, arguments string) {
	if arguments == "" || arguments == "{}" && len(p.arguments) > 0 {
		return
	}
	a.size -= len(p.arguments)
	p.arguments, p.restated = nil, false
	a.extend(p, fragment{arguments: arguments})
}

// owner returns the call that f goes on with, or nil if it begins one.
func (a *assembler) owner(f fragment) *part {
	atIndex := func(p *part) bool { return f.index == "" || p.index == f.index }
	if f.id != "" {
		if p := a.last(func(p *part) bool { return p.id == f.id && atIndex(p) }); p != nil {
			return p
		}
	}
	p := a.last(atIndex)
	opens := strings.HasPrefix(strings.TrimSpace(f.arguments), "{")
	switch {
	case p == nil:
		// The heads may have come with no index.
		if at := slices.IndexFunc(a.parts, func(p *part) bool { return p.index == "" && len(p.arguments) == 0 }); at >= 0 && f.id+f.name == "" {
			a.parts[at].index = f.index
			return a.parts[at]
		}
		// Some servers number fragments, not calls.
		p = a.last(func(p *part) bool { return f.id == "" || p.id == f.id })
		if p == nil || p.closed() || f.name != "" && (opens || f.arguments == "") {
			return nil
		}
	case f.id == "":
	case p.closed():
		return nil
	case p.id == "" && (f.name == "" || len(p.arguments) == 0):
	case f.arguments == "" || f.name != "" && opens:
		return nil
	}
	return p // if f has an id of its own, the server makes one up for each fragment
}

func (a *assembler) last(matches func(*part) bool) *part {
	for _, p := range slices.Backward(a.parts) {
		if matches(p) {
			return p
		}
	}
	return nil
}

// rename takes a name that is repeated or comes in pieces. It reports false for another call's name.
func (a *assembler) rename(p *part, name string) bool {
	declared := func(name string) bool {
		return slices.ContainsFunc(a.declared, func(d tools.Declaration) bool { return d.Name == name })
	}
	switch {
	case name == "" || name == p.name:
	case p.name == "":
		p.name = name
	case len(p.arguments) > 0:
		return false
	case declared(p.name + name):
		p.name += name
	case declared(p.name):
		return false
	case strings.HasPrefix(name, p.name):
		p.name = name
	case declared(name):
		return false
	default:
		p.name += name
	}
	return true
}

// halfway reports whether a call's arguments have begun, and not ended.
func (a *assembler) halfway() bool {
	return slices.ContainsFunc(a.parts, func(p *part) bool { return len(p.arguments) > 0 && p.objects(false) == nil })
}

// whole reports whether every call has its arguments. One with none may yet get them.
func (a *assembler) whole() bool {
	return !slices.ContainsFunc(a.parts, func(p *part) bool { return p.objects(false) == nil })
}
