// Manpage writes toolchat(1) from the command line's own help.
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolchat/ui/cli"
)

const closing = `.SH FILES
.TP
~/.config/toolchat/tools.toml
Your tools, under $XDG_CONFIG_HOME if that is set.
.TP
\&./tools.toml
A project's tools, once they are trusted.
.TP
~/.local/share/toolchat
Sessions, form entries and trust, under $XDG_DATA_HOME if that is set.
.SH ENVIRONMENT
.TP
TOOLCHAT_MODEL
The model, unless \-m is given.
.TP
OPENAI_API_KEY, OPENAI_BASE_URL, ANTHROPIC_API_KEY
A provider's key and address. docs/providers.md lists the others.
.TP
NO_COLOR, VISUAL, EDITOR
As usual.
`

var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "…", "...")

func main() {
	root := cli.Command()
	fmt.Printf(".TH TOOLCHAT 1\n.SH NAME\ntoolchat \\- %s\n.SH SYNOPSIS\n%s\n.br\ntoolchat COMMAND [flags]\n", root.Short, root.UseLine())
	fmt.Printf(".SH DESCRIPTION\n%s\n.SH COMMANDS\n", roff.Replace(root.Long))
	commands(root)
	fmt.Println(".SH OPTIONS")
	flags(root.PersistentFlags())
	fmt.Printf(".SH EXAMPLES\n.nf\n%s\n.fi\n%s", roff.Replace(root.Example), closing)
}

func commands(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		entry(strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmd.Short)
		if own := cmd.LocalFlags(); own.HasFlags() {
			fmt.Println(".RS")
			flags(own)
			fmt.Println(".RE")
		}
		commands(cmd)
	}
}

func flags(set *pflag.FlagSet) {
	set.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		entry(name, usage)
	})
}

func entry(name, text string) {
	fmt.Printf(".TP\n\\fB%s\\fR\n%s\n", roff.Replace(name), roff.Replace(text))
}
