package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"toolchat/internal/mock"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"toolchat": main}) }

// TestScripts plays the stories in testdata. The model does as each prompt says: see [mock.Follow].
// A file under home/ in a story is in the user's own folder.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			server, home := mock.New(mock.Follow), filepath.Join(env.WorkDir, "home")
			env.Defer(func() {
				if err := server.Close(); err != nil {
					env.T().Fatal(err)
				}
			})
			env.Vars = append(append(env.Vars, server.Env()...), "REPO="+repo, "HOME="+home, "GORACE=atexit_sleep_ms=0",
				"XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+filepath.Join(home, "data"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits CODE ARGS… runs toolchat, which must end with that code.
func exits(script *testscript.TestScript, _ bool, args []string) {
	code, err := 0, script.Exec("toolchat", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if script.Check(err); strconv.Itoa(code) != args[0] {
		script.Fatalf("toolchat %s: exit code %d, want %s", strings.Join(args[1:], " "), code, args[0])
	}
}
