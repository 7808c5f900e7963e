//go:build unix

package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolchat/internal/expect"
	"toolchat/tools"
)

func TestPaths(t *testing.T) {
	top := t.TempDir()
	for _, dir := range []string{".docker/work/sub", ".docker/work-2", ".ssh"} {
		expect.Equal(t, os.MkdirAll(filepath.Join(top, dir), 0o700), nil)
	}
	for link, target := range map[string]string{
		"work": ".docker/work", "keys": ".ssh",
		".docker/work/in": "sub", ".docker/work/out": "../work-2", ".docker/work/dangling": "../new",
		".docker/work/loop": "loop", ".docker/work/notes": ".env", ".docker/work/prod.env": "sub/plain",
	} {
		expect.Equal(t, os.Symlink(target, filepath.Join(top, link)), nil)
	}
	const runs, asks, outside = `{"p"`, "approval", "is outside"
	check := func(workspace, name, want string) {
		t.Helper()
		gate := gateFor(tools.Define("t", "", tools.ReadOnly).Path("p", "").Run(echoArgs))
		gate.Scope.Workspace = filepath.Join(top, workspace)
		if got := gate.Call(t.Context(), "t", tools.Args{"p": tools.JSON(name)}).Text(); !strings.Contains(got, want) {
			t.Errorf("%q in %s gave %s, want %q", name, workspace, got, want)
		}
	}
	for name, want := range map[string]string{
		".": runs, "new/deep/file": runs, "in/../file": runs, "../work/file": runs, ".env.example": runs, "id_rsa.pub": runs,
		top + "/.docker/work/file": runs, top + "/work/file": runs,
		"..": outside, "../work-2": outside, "out/file": outside, "out/..": outside, "dangling": outside, "none/../out": outside, top: outside,
		".env": asks, "sub/.AWS/config": asks, "notes": asks, "prod.env": asks, top + "/work/prod.env": asks,
		"loop": "too many links", "~/file": "not expanded", "a\x00": "not a valid path",
	} {
		check(".docker/work", name, want)
		check("work", name, want)
	}
	check(".ssh", "deploy", asks)
	check("keys", "deploy", asks)
}

func TestEachItemLiesInsideTheToolsRoot(t *testing.T) {
	root := t.TempDir()
	gate := gateFor(tools.Define("t", "", tools.ReadOnly, func(s *tools.Spec) { s.Root = root }).
		Param(tools.Param{Name: "p", Type: tools.TypeArray, Items: &tools.Param{Type: tools.TypePath}}).Run(echoArgs))
	gate.Scope.Workspace = filepath.Dir(root)
	expect.Equal(t, seen(t, gate, `{"p":["a"]}`), `{"p":["a"]}`)
	expect.Equal(t, seen(t, gate, `{"p":["a","../b"]}`), `p: "../b" is outside `+root+"; give a path inside it, or set the tool's root")
}
