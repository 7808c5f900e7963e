package markdown

import (
	"io"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/formatters"
	"github.com/alecthomas/chroma/v2/lexers"
)

const (
	// maxHighlight is the longest line to get colour. Lexers backtrack.
	maxHighlight = 400
	// maxOpenSpan is the most lines of open code that a frame colours again.
	maxOpenSpan    = 12
	maxBackslashes = 10
	maxRecent      = 256
	standIn        = "\x01" // for a backslash; sanitised text has no controls
)

// languages maps what a fence may say to a lexer's name. It is a fixed list
// because Chroma takes milliseconds to miss, and some rare lexers never return.
var languages = sync.OnceValue(func() map[string]string {
	names := map[string]string{"yml": "yaml", "jsonc": "json", "jsonl": "json", "h": "c", "patch": "diff"}
	for name := range strings.FieldsSeq(`awk bash batch c clojure cmake console cpp csharp css dart diff
		docker elixir erlang fish go graphql haskell hcl html ini java javascript json julia
		kotlin lua make nginx nix objective-c ocaml perl php powershell protobuf python r ruby rust
		scala scss sql swift terraform tex toml typescript vim xml yaml zig jsx`) {
		names[name] = name
		if lexer := lexers.Get(name); lexer != nil {
			for _, alias := range lexer.Config().Aliases {
				names[alias] = name
			}
		}
	}
	return names
})

// registerFormatters gives Chroma a formatter for each palette. Its own search
// the 256 colours anew for every piece of code.
var registerFormatters = sync.OnceFunc(func() {
	for _, p := range []*palette{&dark, &light} {
		formatters.Register(p.name, chroma.FormatterFunc(p.format))
	}
})

func (p *palette) format(w io.Writer, _ *chroma.Style, next chroma.Iterator) error {
	var b strings.Builder
	for token := next(); token != chroma.EOF; token = next() {
		color := p.token(token.Type)
		for line := range strings.Lines(token.Value) {
			if text := strings.Trim(line, " \n"); color != "" && text != "" {
				line = strings.Replace(line, text, "\x1b[38;5;"+color+"m"+text+reset, 1)
			}
			b.WriteString(line)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

type snippet struct{ language, code string }

// code colours the lines of b. While it is open they are coloured one by one
// and remembered, so a frame pays only for new lines; once settled, as a whole.
func (r *Renderer) code(b block, open bool) string {
	whole := strings.Join(b.lines, "\n")
	if r.style.Plain || b.language == "" || b.follows {
		return whole
	}
	language := languages()[b.language]
	for _, line := range b.lines {
		if language == "" || len(line) > maxHighlight {
			return whole
		}
	}
	if !open {
		return r.highlight(snippet{language, whole})
	}
	if len(r.recent) > maxRecent {
		clear(r.recent)
	}
	var parts []string
	for lines := b.lines; len(lines) > 0; {
		n := 1
		for n < min(len(lines), maxOpenSpan) && insideSpan(lines[:n]) {
			n++
		}
		s := snippet{language, strings.Join(lines[:n], "\n")}
		if _, ok := r.recent[s]; !ok {
			r.recent[s] = r.highlight(s)
		}
		parts, lines = append(parts, r.recent[s]), lines[n:]
	}
	return strings.Join(parts, "\n")
}

// highlight has Glamour colour code. If a lexer fails or alters the text, the
// code goes without colour.
func (r *Renderer) highlight(s snippet) (colored string) {
	defer func() {
		if recover() != nil { // a lexer's iterator reports faults by panicking
			colored = s.code
		}
	}()
	code, ok := hideBackslashes(s.code)
	if !ok {
		return s.code
	}
	var b strings.Builder
	element := glamour.CodeBlockElement{Code: code + "\n", Language: s.language}
	err := element.Render(&b, r.context())
	colored = strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), standIn, `\`)
	if err != nil || Sanitize(colored) != s.code {
		return s.code
	}
	return colored
}

// hideBackslashes leaves code with few backslashes, if it can: many lexers take
// exponential time over those in a string that has not ended. The ones that
// escape a quote must stay, since they decide where a string ends.
func hideBackslashes(code string) (hidden string, ok bool) {
	if strings.Count(code, `\`) > maxBackslashes {
		code = strings.NewReplacer(`\\`, standIn+standIn, `\"`, `\"`, `\'`, `\'`, `\`, standIn).Replace(code)
	}
	return code, strings.Count(code, `\`) <= maxBackslashes
}
