package template

import (
	"slices"
	"strings"
)

// Filled is text in which each placeholder's Text is its value. The parts stay
// apart so that only the author's own ${NAME} is ever read from the environment.
type Filled []Part

// Fill gives each placeholder its value.
func Fill(parts []Part, value func(name string) string) Filled {
	filled := slices.Clone(parts)
	for i, part := range filled {
		if part.Name != "" {
			filled[i].Text = value(part.Name)
		}
	}
	return filled
}

// String returns the text with each ${NAME} as it was written.
func (f Filled) String() string {
	var text strings.Builder
	for _, part := range f {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Expand returns the text with each ${NAME} read from the environment.
func (f Filled) Expand() (_ string, err error) {
	f = slices.Clone(f)
	for i, part := range f {
		if part.Name != "" {
			continue
		}
		if f[i].Text, err = ExpandEnv(part.Text); err != nil {
			return "", err
		}
	}
	return f.String(), nil
}

// Shell returns the text as one word of a POSIX shell, with each ${NAME} left to that shell.
func (f Filled) Shell() string {
	var word, run strings.Builder
	flush := func() {
		if run.Len() > 0 {
			word.WriteString(Quote(run.String()))
			run.Reset()
		}
	}
	for _, part := range f {
		rest := part.Text
		for part.Name == "" && strings.Contains(rest, "${") {
			at := variable().FindStringIndex(rest)
			if at == nil {
				break
			}
			run.WriteString(rest[:at[0]])
			flush()
			word.WriteString(`"` + rest[at[0]:at[1]] + `"`)
			rest = rest[at[1]:]
		}
		run.WriteString(rest)
	}
	if flush(); word.Len() == 0 {
		return "''"
	}
	return word.String()
}

// Quote puts text in the single quotes of a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
