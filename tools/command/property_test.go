//go:build unix

package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolchat/tools"
)

// positions maps a line to what it prints, with § for the value.
var positions = [][2]string{
	{`show {{x}}`, `<§>`},
	{`show {{x}} | cat`, `<§>`},
	{`show "{{x}}" '{{x}}' "a {{x}} b" 'a {{x}} b' a{{x}}b --k={{x}}`, `<§><§><a § b><a § b><a§b><--k=§>`},
	{`show "{{x}}" '{{x}}' "a {{x}} b" 'a {{x}} b' a{{x}}b --k={{x}}; :`, `<§><§><a § b><a § b><a§b><--k=§>`},
	{`show .{{x}}{{x}} "$HOME{{x}}" $HOME{{x}} ~/{{x}} ~{{x}} "$HOME{{x}}{{x}}"`, `<.§§></home/someone§></home/someone§></home/someone/§><~§></home/someone§§>`},
	{`show ${{x}} "${{x}}" '${{x}}' \${{x}} '\'{{x}}`, `<$§><$§><$§><$§><\§>`},
	{`show ${{x}} "${{x}}" '${{x}}' \${{x}} '\'{{x}}; :`, `<$§><$§><$§><$§><\§>`},
	{`v={{x}}; w="a$v"; show "$v" "$w"`, `<§><a§>`},
	{`export V={{x}}; V2={{x}} sh -c 'show "$V" "$V2"'`, `<§><§>`},
	{`printf %s "$(show {{x}} "{{x}}" '{{x}}')"`, `<§><§><§>`},
	{"printf %s \"`show {{x}} \"{{x}}\" '{{x}}'`\"", `<§><§><§>`},
	{`show ${U:-{{x}}} "${U:-{{x}}}" "${U:-"a{{x}}"}"`, `<§><§><a§>`},
	{`v=a{{x}}b; show "${v#a{{x}}}"`, `<b>`},
	{"cat <<EOF\n{{x}} '{{x}}' \"{{x}}\" ${{x}} $(show {{x}})\nEOF", "§ '§' \"§\" $§ <§>\n"},
	{"cat <<-EOF | cat\n\t.{{x}}\n\tEOF", ".§\n"},
	{"# {{x}}\nshow a \\\n  {{x}} # {{x}}\n", `<a><§>`},
	{"show a \\\n  {{x}}; show b # {{x}}", `<a><§><b>`},
	{`case a{{x}} in b*) ;; a{{x}}) show same;; esac; case '§' in {{x}}) show glob;; esac`, `<same>`},
	{`for v in {{x}} a{{x}}; do show "$v"; done`, `<§><a§>`},
	{`f() { show "$@" {{x}}; }; set -- a; shift; IFS=a; f {{x}} $#`, `<§><0><§>`},
	{`if [ {{x}} = "{{x}}" ] && test -n a{{x}}; then show {{x}}; fi`, `<§>`},
	{`echo {{x}}`, "§\n"},
	{`v={{x}}; echo "a $v" | cat`, "a §\n"},
	{`printf '%s\n' {{x}}`, "§\n"},
	{`printf "a {{x}}\n"`, "a §\n"},
	{`show {{x}}>out; cat out`, `<§>`},
	{`sh -c 'show "$1"' sh {{x}}`, `<§>`},
	{`env A={{x}} nice -n 1 nohup show -- {{x}}`, `<--><§>`},
	{`echo a | xargs show {{x}}`, `<§><a>`},
	{`find . -prune -exec show {{x}} \;`, `<§>`},
	{`ssh -p 22 -o BatchMode=yes host show {{x}} "{{x}}" /a/{{x}}`, `<§><§></a/§>`},
	{`ssh host 'cd / &&' show -- {{x}} '| cat' | cat`, `<--><§>`},
	{`ssh one ssh two "show {{x}}"`, `<§>`},
}

var awkward = rapid.Custom(func(t *rapid.T) string {
	fragment := rapid.OneOf(rapid.StringN(1, 2, -1), rapid.SampledFrom([]string{
		"'", `"`, "`", `\`, `\n`, `\c`, "$", "$HOME", "$(show run)", "`show run`", "; show run;", "\n", "\nEOF\n", " ", "\t", "\r",
		"*", "?", "[a]", "~", "{a,b}", "{}", "{{x}}", "-", "-n", "--", "!", "(", ")", "}", "#", "&", "|", ">", "%s", "=", "2", "a", "é\u0081", "\x01\x7f", "\U00100000",
	}))
	return strings.Join(rapid.SliceOfN(fragment, 0, 5).Draw(t, "fragments"), "")
})

func TestAnyValueArrivesUnchangedOrIsRefused(t *testing.T) {
	for _, name := range []string{"sh", "bash"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, err := exec.LookPath(name)
			if err != nil {
				t.Skip(err)
			}
			d := newDesk(t)
			if err := os.Symlink(path, filepath.Join(d.bin, "sh")); err != nil {
				t.Fatal(err)
			}
			for i, position := range positions {
				line, pattern := position[0], position[1]
				gate := d.load(t, Config{Line: line, Params: []tools.Param{{Name: "x", Min: new(0.0)}}})
				const rounds = 16
				ran := 0
				for round := range rounds {
					value := awkward.Example(i*rounds + round)
					if round == 0 {
						value = "a'b\"c $(show run) `show run` * \nEOF\n;\\n"
					}
					result := gate.Call(t.Context(), "t", x(value))
					if !result.Success && strings.HasPrefix(result.Message, "x: ") {
						continue
					}
					ran++
					want := strings.ReplaceAll(pattern, "§", value)
					if !result.Success || result.Message != want {
						t.Errorf("%s with %q gave %q, want %q", line, value, result.Text(), want)
					}
					if pasted := d.paste(t); pasted != want {
						t.Errorf("pasting %q gave %q, want %q", d.preview.Shell, pasted, want)
					}
				}
				if ran < rounds/4 {
					t.Errorf("%s ran only %d times in %d", line, ran, rounds)
				}
			}
		})
	}
}

// paste runs the last preview as a user would.
func (d *desk) paste(t *testing.T) string {
	t.Helper()
	exit, err := Process{Argv: []string{shell, "-c", d.preview.Shell}, Dir: d.Workspace, Env: d.Environ}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return exit.Result(nil, 0).Message
}

// Whatever line loads, no value is ever part of the script that the shell reads.
func FuzzLine(f *testing.F) {
	for _, position := range positions {
		f.Add(position[0])
	}
	for line := range mistakes {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Programs(text, "/base")
		tool := &tool{Config: Config{Line: text, Base: "/base"}}
		if tool.check(nil) != nil {
			return
		}
		const value = "\x00'\"$(value)"
		v := values{x(value), x(value)}
		tool.line.text(v)
		if argv := tool.line.argv(v); tool.line.direct == nil && strings.ContainsFunc(argv[2], func(r rune) bool { return r == 0 || r >= firstMarker }) {
			t.Fatalf("%q became %q", text, argv[2])
		}
	})
}
