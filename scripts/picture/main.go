// Picture draws the chat's main screens as SVG, from the real program in a
// pseudo-terminal. The model's words are scripted; the tools really run.
//
//	go build . && go run ./scripts/picture ./toolchat FOLDER
//
// The README's picture is FOLDER/approval-dark.svg.
package main

import (
	"errors"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"toolchat/internal/mock"
	"toolchat/internal/terminal"
)

const toolsFile = `
[[start]]
use = ["*"]
suggest = [{ tool = "biggest", label = "Disk report", args = { folder = "." } }]

[tools.biggest]
description = "The largest files, in KB"
command = "du -a {{folder:path}} | sort -rn | head"
effect = "read"

[tools.clean]
description = "Delete a folder"
command = "rm -r {{folder:path}}"

[agents.researcher]
tools = ["search_files", "read_file"]

[tools.ask_researcher]
agent = "researcher"
`

var replies = []mock.Reply{
	mock.Calls("biggest", `{"folder":"."}`, "disk_usage", `{"path":"build"}`),
	mock.Calls("ask_researcher", `{"message":"Is build/ generated?"}`),
	mock.Calls("search_files", `{"pattern":"build/"}`, "read_file", `{"path":"Makefile"}`),
	mock.Text("Yes, by make."),
	mock.Text("Nearly all of it is **build/**:\n\n| path | size |\n|---|--:|\n| build/cache.bin | 24 MB |\n| build/app | 8 MB |\n\n" +
		"The Makefile writes that folder, so it is safe to delete. This brings it back:\n\n```sh\nmake all\n```"),
	mock.Calls("clean", `{"folder":"build"}`),
}

// Each step types keys, waits for some text, and may take a picture.
var steps = []struct{ keys, await, name string }{
	{"", "mock-model", "empty"},
	{"what is eating my disk?\r", "make all", ""},
	{"delete it\r", "waiting for your answer", "approval"},
	{"\t", "Enter open", ""},
	{"g\r", "Allowed", "call"},
	{"q\x1b[27u\x1b[27u", "Cancelled", ""},
	{"/tools\r", "type to filter", "tools"},
	{"\x12", "Ctrl+G editor", "form"},
	{"\x1b[27u/setup\r", "Try the demo", "setup"},
	{"\x1b[27u?", "recall what you sent", "help"},
}

func main() {
	err := errors.New("usage: picture TOOLCHAT FOLDER")
	if len(os.Args) == 3 {
		dark, light := color.RGBA{0x1c, 0x1e, 0x26, 0xff}, color.RGBA{0xfa, 0xfa, 0xfa, 0xff}
		err = errors.Join(draw(os.Args[1], os.Args[2], "dark", light, dark), draw(os.Args[1], os.Args[2], "light", dark, light))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func draw(program, folder, theme string, foreground, background color.Color) error {
	home, err := os.MkdirTemp("", "picture")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	for name, content := range map[string]string{
		".config/toolchat/tools.toml": toolsFile, "shop/Makefile": "all:\n\tgo build -o build/app\n",
		"shop/build/cache.bin": strings.Repeat("\x00", 24<<20), "shop/build/app": strings.Repeat("\x00", 8<<20),
	} {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	server := mock.New(mock.Script(replies...))
	defer server.Close()
	if program, err = filepath.Abs(program); err != nil {
		return err
	}
	cmd := exec.Command(program, "-m", mock.Model)
	cmd.Dir, cmd.Env = filepath.Join(home, "shop"), append(server.Env(), "HOME="+home, "PATH="+os.Getenv("PATH"), "TERM=xterm-256color")
	screen, err := terminal.Start(cmd, 104, 25, background)
	if err != nil {
		return err
	}
	defer screen.Close()
	for _, step := range steps {
		if err := errors.Join(screen.Type(step.keys), screen.Await(step.await, func(text string) bool { return strings.Contains(text, step.await) })); err != nil {
			return err
		}
		if step.name != "" {
			if err := os.WriteFile(filepath.Join(folder, step.name+"-"+theme+".svg"), []byte(screen.SVG(foreground)), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
