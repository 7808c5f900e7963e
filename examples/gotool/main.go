// Gotool is toolchat with one Go function added. In this folder: go run . demo
package main

import (
	"context"
	"math/rand/v2"
	"os"

	"toolchat/tools"
	"toolchat/ui/cli"
)

type rollArgs struct {
	Dice  int `json:"dice" default:"1" min:"1" max:"100" jsonschema:"How many"`
	Sides int `json:"sides" default:"6" min:"2"`
}

func roll(_ context.Context, args rollArgs) ([]int, error) {
	rolls := make([]int, args.Dice)
	for i := range rolls {
		rolls[i] = 1 + rand.IntN(args.Sides)
	}
	return rolls, nil
}

func main() {
	os.Exit(cli.Main(cli.Program{Tools: []tools.Tool{tools.Func("roll", "Roll dice", roll, tools.ReadOnly)}}))
}
