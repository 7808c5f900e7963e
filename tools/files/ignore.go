package files

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A rule is one line of an ignore file.
type rule struct {
	base       string // the folder it applies in, ending in a slash
	match      func(string) bool
	anchored   bool // matches the path below base, not the name alone
	folderOnly bool
	negated    bool
}

// rules are in rising order of precedence.
type rules []rule

// ignore reports whether git ignores an absolute path, written with slashes.
func (rs rules) ignore(absolute string, folder bool) bool {
	name := path.Base(absolute)
	for _, r := range slices.Backward(rs) {
		subject := name
		if r.anchored {
			subject = absolute[len(r.base):]
		}
		if (folder || !r.folderOnly) && r.match(subject) {
			return !r.negated
		}
	}
	return false
}

// enter returns the rules that hold inside dir, which ends in a slash. has says
// whether dir holds a name.
func (rs rules) enter(dir string, has func(name string) bool) rules {
	if has(".git") { // a repository owes nothing to the one around it
		rs = rules(nil).with(dir, ".git/info/exclude")
	}
	if has(".gitignore") {
		rs = rs.with(dir, ".gitignore")
	}
	return rs
}

// with adds a file's rules. Like git, it passes over a link or a file it cannot read.
func (rs rules) with(dir, name string) rules {
	const maxSize = 4 << 20
	if info, err := os.Lstat(dir + name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return rs
	}
	text, _ := os.ReadFile(dir + name)
	rs = slices.Clip(rs)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		if r, ok := parseRule(dir, strings.TrimRight(line, "\r\n")); ok {
			rs = append(rs, r)
		}
	}
	return rs
}

func parseRule(base, line string) (rule, bool) {
	pattern := strings.TrimRight(line, " ")
	if slashes := len(pattern) - len(strings.TrimRight(pattern, `\`)); slashes%2 == 1 && pattern != line {
		pattern += " " // that space was escaped
	}
	r := rule{base: base}
	pattern, r.negated = strings.CutPrefix(pattern, "!")
	pattern, r.folderOnly = strings.CutSuffix(pattern, "/")
	r.anchored = strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(pattern, "/")
	if pattern == "" || line[0] == '#' {
		return r, false
	}
	// Nearly all rules are a name or an extension, which need no matcher.
	switch fixed, star := strings.CutPrefix(pattern, "*"); {
	case strings.ContainsAny(fixed, `*?[\`) || star && r.anchored:
		glob := toGlob(pattern)
		r.match = func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }
		return r, doublestar.ValidatePattern(glob)
	case star:
		r.match = func(name string) bool { return strings.HasSuffix(name, fixed) }
	default:
		r.match = func(name string) bool { return name == fixed }
	}
	return r, true
}

// dialect covers where git's patterns differ from doublestar's: braces are plain,
// and a class may be named or start with a bracket.
var dialect = strings.NewReplacer(
	`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `\[`, `\[`, "{", `\{`, "}", `\}`, "[]", `[\]`, "[!]", `[!\]`, "[^]", `[^\]`,
	"[:alnum:]", "a-zA-Z0-9", "[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:xdigit:]", "0-9a-fA-F",
	"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:blank:]", " \t", "[:space:]", " \t\r\n",
	"[:punct:]", "\\!-/:-@[-`{-~", "[:graph:]", `\!-~`, "[:print:]", " -~", "[:cntrl:]", "\x01-\x1f\x7f")

func toGlob(pattern string) string {
	parts := strings.Split(dialect.Replace(pattern), "/")
	for i, part := range parts {
		if len(part) > 1 && strings.Trim(part, "*") == "" {
			parts[i] = "**"
		}
	}
	if parts[len(parts)-1] == "**" {
		parts = append(parts, "*") // a/** is what a holds, not a itself
	}
	return strings.Join(parts, "/")
}
