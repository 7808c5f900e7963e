package template

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Za-z_]\w*\}`) })

// ExpandEnv replaces each ${NAME} by that environment variable, which must be
// set. Give it the author's text only, never text that holds an argument.
func ExpandEnv(text string) (string, error) {
	names := EnvNames(text)
	if len(names) == 0 {
		return text, nil
	}
	var pairs []string
	for _, name := range names {
		value, set := os.LookupEnv(name)
		if !set {
			return "", fmt.Errorf("the environment variable %s is not set; set it before starting toolchat", name)
		}
		pairs = append(pairs, "${"+name+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(text), nil
}

// EnvNames lists the variables that [ExpandEnv] would read, each once.
func EnvNames(text string) []string {
	if !strings.Contains(text, "${") {
		return nil
	}
	var names []string
	for _, match := range variable().FindAllString(text, -1) {
		if name := match[2 : len(match)-1]; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
