package forms_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"toolchat/tools"
	"toolchat/tools/forms"
)

// A note that the model writes, and that is signed for whoever runs the program.
func ExampleForm_Tool() {
	folder, err := os.MkdirTemp("", "notes")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)

	note := &forms.Form{Name: "note", Database: filepath.Join(folder, "notes.db"), Fields: []tools.Param{
		{Name: "text", Description: "What happened"},
		{Name: "signed_by", Optional: true},
	}}
	addNote := note.Tool("add_note", "Write a care note", forms.Config{
		Exclude: []string{"signed_by"},
		AfterApply: func(ctx context.Context, entry tools.Args) error {
			entry["signed_by"] = tools.JSON(tools.CallFrom(ctx).User)
			return nil
		},
	})

	// An agent would make this call. Here it goes straight to a gate.
	var registry tools.Registry
	if err := registry.Register(addNote); err != nil {
		panic(err)
	}
	gate := tools.Gate{Tools: registry.List(), Scope: tools.Scope{User: "night-nurse"}, Typed: true}
	fmt.Println(gate.Call(context.Background(), "add_note", tools.Args{"text": tools.JSON("Slept well")}).Text())
	// Output: {"id":1,"text":"Slept well","signed_by":"night-nurse"}
}
