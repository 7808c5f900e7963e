// Toolchat is a terminal chat whose model can use your own tools.
package main

import (
	_ "embed"
	"os"

	"toolchat/ui/cli"
)

//go:embed tools.toml
var starter string

func main() { os.Exit(cli.Main(cli.Program{Starter: starter})) }
