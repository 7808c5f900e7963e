//go:build unix

package command

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"toolchat/tools"
)

var params = []tools.Param{
	{Name: "opt", Optional: true},
	{Name: "choice", Enum: []json.RawMessage{tools.JSON("-a"), tools.JSON("show")}},
	{Name: "limit", Type: tools.TypeInteger, Optional: true, Flag: "--limit"},
	{Name: "sql", Flag: "-c"},
}

// mistakes maps a line to a part of its error.
var mistakes = map[string]string{
	`cd {{opt}} && make clean`:                "where cd goes",
	`diff <(sort a) {{x}}`:                    "for bash",
	`{{x}} a`:                                 "as a command",
	`./bin/{{x}}`:                             "as a command",
	`a && $(echo {{x}})`:                      "as a command",
	`sudo -u root env A=b nice -n 5 {{x}}`:    "as a command",
	`timeout -s KILL 5 {{x}}`:                 "as a command",
	`ls | xargs -n 1 {{x}}`:                   "as a command",
	`docker exec -it -u me box {{x}}`:         "as a command",
	`kubectl exec pod -- {{x}}`:               "as a command",
	`find . -exec {{x}} {} \;`:                "as a command",
	`ssh -p 22 host {{x}}`:                    "as a command",
	`v={{x}}; "$v"`:                           "as a command",
	`eval "ls {{x}}"`:                         "by eval",
	`eval "$ARG_X" # {{x}}`:                   "by eval",
	`v={{x}}; w=$v; eval "$w"`:                "by eval",
	`set -- {{x}}; eval "$1"`:                 "by eval",
	`trap 'rm {{x}}' EXIT`:                    "by trap",
	`sh -c 'echo {{x}}'`:                      `sh -c 'program "$1"' sh {{x}}`,
	`/bin/bash -o pipefail -ec {{x}}`:         "as code by bash",
	`find . -exec sh -c 'echo {{x}}' \;`:      "as code by sh",
	`docker run --rm image sh -c {{x}}`:       "as code by sh",
	`uv run python3 -c {{x}}`:                 "as code by python3",
	`echo {{x}} | cat | sudo sh`:              "from stdin",
	`echo {{x}} | xargs -I{} sh -c 'echo {}'`: "by xargs",
	"python3 - <<EOF\nprint('{{x}}')\nEOF":    "from stdin",
	`echo {{x}} | ssh host`:                   "remote shell",
	`echo {{x}} | ssh host sh`:                "from stdin",
	`python3.12 -u -c "print({{x}})"`:         "sys.argv",
	`python3 {{x:path}}`:                      "as code",
	`perl -ne 'print if /{{x}}/' f`:           "as code",
	`node --eval={{x}}`:                       "as code",
	`awk -F, '/{{x}}/' f`:                     "awk -v",
	`sed -i '' 's/a/{{x}}/' f`:                "as code by sed",
	`sed -n -e p -e {{x}} f`:                  "as code by sed",
	`psql db -Atc "select {{x}}"`:             "as code by psql",
	`psql db {{sql}}`:                         "as code by psql",
	`sqlite3 -json db {{x}}`:                  "sql tool",
	`watch ls {{x}}`:                          "watch -x",
	`env -S {{x}}`:                            "by env",
	`PATH={{x}} ls`:                           "$PATH",
	`export {{x}}`:                            "variable's name",
	`echo $(( {{x}} + 1 ))`:                   "{{x:integer}}",
	`v={{x}}; echo $((v + 1))`:                "arithmetic",
	`echo $[{{x}}]`:                           "arithmetic",
	`[ {{x}} -eq 1 ]`:                         "arithmetic",
	`ssh host "echo '{{x}}'"`:                 "remote shell",
	`ssh host echo '\'{{x}}`:                  "remote shell",
	`ssh host 'echo ${{x}}'`:                  "remote shell",
	"ssh host 'echo `ls {{x}}`'":              "remote shell",
	`v={{x}}; ssh host ls "$v"`:               "remote shell",
	`ssh -o ProxyCommand={{x}} host ls`:       "by ssh",
	`ssh host sh -c {{x}}`:                    "as code by sh",
	`echo a > {{x}}`:                          "{{x:path}}",
	`v={{x}}; cat < "in/$v"`:                  "{{x:path}}",
	`v={{x}}; rm $v`:                          `write "$v"`,
	`for f in {{x:array}}; do rm $f; done`:    `write "$f"`,
	`echo ${v:={{x}}}`:                        "assigned",
	"cat <<'EOF'\n{{x}}\nEOF":                 "<<EOF",
	"echo \"`echo \\\"{{x}}\\\"`\"":           "$(…)",
	`echo $'a{{x}}'`:                          "plain quotes",
	`rm -r build/{{opt}}`:                     "default",
	`kubectl get pods -n {{opt}} -o wide`:     "straight after -n",
	`{{choice}} "a {{opt}}"`:                  "inside a word",
	`echo 'open`:                              "not valid POSIX",
	`cat <<< {{x}}`:                           "not valid POSIX",
	`echo ${{{x}}}`:                           "not valid POSIX",
	"# nothing":                               "empty",
}

func TestMistakesAreErrorsAtLoad(t *testing.T) {
	for line, want := range mistakes {
		_, err := New(tools.Spec{}, Config{Line: line, Params: params})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s gave %v, want %q", line, err, want)
		}
	}
	for _, config := range []Config{
		{Line: "python3", Stdin: "{{x}}"},
		{Line: `sh -c "$V"`, Env: map[string]string{"V": "{{x}}"}},
	} {
		if _, err := New(tools.Spec{}, config); err == nil || !strings.Contains(err.Error(), "runs_code") {
			t.Errorf("%+v gave %v", config, err)
		}
	}
}

func TestOrdinaryLinesLoad(t *testing.T) {
	for _, line := range []string{
		`git log -n {{n:integer}} {{limit}} -- {{file:path}} {{opt}}`,
		`grep -rn -e {{x}} . | sed 's/a/b/' | awk '{print $1}' | sort > {{out:path}} 2>&1`,
		`awk -F {{sep}} -v x={{x}} '$0 ~ x' {{file:path}}`,
		`sed -n '{{a:integer}},{{b:integer}}p' {{file:path}}`,
		`sed -i -e 's/a/b/' {{file:path}}`,
		`python3 script.py -c {{x}}`,
		`python3 -c 'import sys' {{x}}`,
		`echo {{x}} | python3 -m json.tool`,
		`echo {{x}} | sh ./filter.sh`,
		`echo {{x}} | perl -pe 's/a/b/'`,
		`sh -s {{x}} < script.sh`,
		`jq --arg x {{x}} '.[$x]' data.json`,
		`curl -s "https://example.com/{{city}}?q=1"`,
		`docker ps --format '{{.ID}} {{json .}}'`,
		`docker exec {{box}} cat {{x}}`,
		`docker run --rm -v {{dir:path}}:/w -e A={{x}} image ls {{x}}`,
		`docker logs {{box}}`,
		`timeout {{n:integer}} sudo -u {{user}} ls {{x}}`,
		`ssh -p {{port:integer}} {{host}} tail /var/log/{{x}}`,
		`psql -d {{db}} -v v={{x}} -f query.sql`,
		`sqlite3 {{db:path}} .tables`,
		`command -v {{x}}`,
		`{{choice}} a; sh -c 'sleep {{n:integer}}'`,
		`n=$(grep -c {{x}} f); echo $n $((n + {{k:integer}})); [ "$(wc -l < {{f:path}})" -gt 0 ]`,
		`f={{x}}; trap 'rm -- "$f"' EXIT; [ -n "{{opt}}" ] && echo ${#f} $ARG_X`,
	} {
		if _, err := New(tools.Spec{}, Config{Line: line, Params: params}); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestRunsCodeAsksWhateverItsEffect(t *testing.T) {
	for _, ask := range [][2]tools.Ask{{tools.AskByEffect, tools.AskUsually}, {tools.AskNever, tools.AskNever}} {
		tool, err := New(tools.Spec{Effect: tools.Read, Ask: ask[0]}, Config{Line: "sh -c {{x}}", RunsCode: true})
		if err != nil {
			t.Fatal(err)
		}
		if spec := tool.Spec(); spec.Ask != ask[1] || spec.Kind != "command" || spec.Description != "sh -c {{x}}" {
			t.Errorf("got %+v", spec)
		}
	}
}

func TestPrograms(t *testing.T) {
	got, _ := Programs(`f() { ls; }; cd a && f | sudo ./run {{x}} $(date); ssh h uptime; docker exec c top; "$X"; ls`, "/base")
	if want := []string{"ls", "sudo", "date", "ssh", "docker"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPathLike(t *testing.T) {
	got := PathLike("a {{file}} {{profile}} {{out_dir}} {{srcPath}} {{file_name}} {{path:string}} {{FILES}} {{file}} {{name}}")
	if want := []string{"file", "out_dir", "srcPath", "file_name", "FILES"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShell(t *testing.T) {
	for line, want := range map[string][]string{
		`./hook "a b" \* '{{x}}' ""`: {"/my base/hook", "a b", "*", "{{x}}", ""},
		`a | ../b`:                   {"sh", "-c", `a | '/my base/'../b`},
		`ls *`:                       {"sh", "-c", "ls *"},
		`exit 3`:                     {"sh", "-c", "exit 3"},
	} {
		if got, err := Shell(line, "/my base"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", line, got, err)
		}
	}
}
