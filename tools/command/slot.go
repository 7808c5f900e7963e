package command

import (
	"slices"
	"strings"
	"unicode"

	"toolchat/tools"
	"toolchat/tools/template"
)

// While a line is parsed, a private-use character stands for each placeholder.
// It is an ordinary letter in a word, yet can't be part of a name.
const (
	firstMarker = '\U00100000'
	markerSize  = 4
	maxSlots    = 1000
)

type quoting int

const (
	unplaced quoting = iota
	inComment
	unquoted
	inDouble
	inSingle
	inText // a here-document or arithmetic, where quotes would be data
)

// A slot is one place in a line where a parameter's value goes.
type slot struct {
	param      tools.Param
	fixed      bool // by the author, with `with`
	marker     rune
	start, end int // in the source

	quoting quoting
	spreads bool // it is a whole argument, and gives any number of words
	alone   bool // nothing that touches it could change how a plain value is read
	nested  bool // in backticks, ${…} or a here-document, where only a variable is safe
	dollar  bool // a literal $ comes just before it

	hops        []bool // for each remote shell that reads it, whether it is alone there
	afterOption bool
	inWord      bool
	afterFolder bool   // it continues a path, as in notes/{{file}}
	inFind      bool   // among the words of find -exec
	single      bool   // a second word would be taken for a command
	banned      string // characters that echo or printf would not leave unchanged
}

func (s *slot) String() string { return "{{" + s.param.Name + "}}" }

func (s *slot) isPath() bool { return s.param.Element().Type == tools.TypePath }

func (s *slot) flagged() bool { return s.spreads && s.param.Flag != "" }

func (s *slot) mayBeAbsent() bool { return !s.fixed && s.param.Optional && s.param.Default == nil }

// free reports whether the model may choose any text.
func (s *slot) free() bool {
	element := s.param.Element()
	switch element.Type {
	case tools.TypeInteger, tools.TypeNumber, tools.TypeBoolean:
		return false
	}
	return !s.fixed && s.param.Enum == nil && element.Enum == nil
}

// values are a call's arguments, with paths spelled for the folder that the command runs in.
type values struct {
	tools.Args
	given tools.Args // with paths as they came
}

// words is what the slot stands for: exactly one text, unless it spreads.
func (s *slot) words(v values) []string {
	args := v.Args
	if s.afterFolder || len(s.hops) > 0 { // the line says where these lie
		args = v.given
	}
	name, flag := s.param.Name, s.param.Flag
	var words []string
	switch {
	case !s.spreads:
		words = []string{args.String(name)}
	case flag == "":
		words = args.Strings(name)
	case s.param.Type == tools.TypeBoolean:
		if args.Bool(name) {
			words = []string{flag}
		}
	default:
		for _, item := range args.Strings(name) {
			if strings.HasSuffix(flag, "=") {
				words = append(words, flag+item)
			} else {
				words = append(words, flag, item)
			}
		}
	}
	for _, alone := range slices.Backward(s.hops) {
		for i, word := range words {
			words[i] = literal(word, alone)
		}
	}
	return words
}

// literal quotes text for an unquoted place in an argument.
func literal(text string, alone bool) string {
	if alone && text != "" && plain(text) {
		return text
	}
	return template.Quote(text)
}

// authored reports whether this call's value is the author's own.
func (s *slot) authored(call *tools.Call) bool {
	return call.Tool.With.Has(s.param.Name) ||
		s.param.Default != nil && slices.Equal(call.Args[s.param.Name], s.param.Default)
}

// argVariable is the environment variable that holds an argument.
func argVariable(param string) string {
	return "ARG_" + strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '_'
		}
		return unicode.ToUpper(r)
	}, param)
}

var pathWords = []string{"file", "filename", "filepath", "path", "pathname", "dir", "dirname", "directory", "directories", "folder"}

// PathLike lists the untyped placeholders of a line whose names suggest a path.
func PathLike(text string) []string {
	parts, _ := template.Parse(text) // a line that does not parse has none
	var names []string
	for _, part := range parts {
		typed := slices.ContainsFunc(parts, func(p template.Part) bool { return p.Name == part.Name && p.Type != "" })
		name := strings.TrimSuffix(strings.TrimRight(part.Name, "0123456789"), "_name")
		lastWord := max(strings.LastIndexAny(name, "_-")+1, strings.LastIndexFunc(name, unicode.IsUpper))
		suggests := func(word string) bool {
			word = strings.ToLower(word)
			return slices.Contains(pathWords, word) || slices.Contains(pathWords, strings.TrimSuffix(word, "s"))
		}
		if !typed && (suggests(name) || suggests(name[lastWord:])) && !slices.Contains(names, part.Name) {
			names = append(names, part.Name)
		}
	}
	return names
}
