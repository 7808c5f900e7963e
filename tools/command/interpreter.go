package command

import (
	"path"
	"strings"
)

// An interpreter is a program that runs the text, or the file, that it is given.
type interpreter struct {
	code    string // options whose value is run
	valued  string // other options that take a value
	program int    // which operand is run if no such option is given, from 1; 0 for none
	mixed   bool   // options may follow operands
	noStdin bool   // it never takes its program from stdin
	safe    string // how to pass a value as data
}

func isShell(name string) bool {
	return listed("sh bash dash zsh ksh ash mksh fish csh tcsh", path.Base(name))
}

func interpreterOf(name string) (interpreter, bool) {
	name = strings.TrimRight(name, "0123456789.")
	if isShell(name) {
		return interpreter{valued: "o O", program: 1, safe: `-c 'program "$1"' sh {{x}}`}, true
	}
	switch name {
	case "python", "pypy":
		return interpreter{code: "c m", valued: "W X", program: 1, safe: `-c 'import sys; print(sys.argv[1])' {{x}}`}, true
	case "node", "nodejs", "bun":
		return interpreter{code: "e p --eval --print", valued: "r --require --import", program: 1, safe: `-e 'console.log(process.argv[1])' {{x}}`}, true
	case "perl", "ruby":
		return interpreter{code: "e E", valued: "I M r", program: 1, safe: `-e '… ARGV …' {{x}}`}, true
	case "php":
		return interpreter{code: "r f", valued: "d c", program: 1, safe: `-r 'echo $argv[1];' {{x}}`}, true
	case "lua", "luajit", "Rscript", "osascript":
		return interpreter{code: "e", valued: "l", program: 1, safe: "script {{x}}"}, true
	case "pwsh", "powershell":
		return interpreter{code: "c -Command", program: 1, safe: "-File script.ps1 {{x}}"}, true
	case "awk", "gawk", "mawk", "nawk":
		return interpreter{code: "f e --file --source", valued: "v F --assign", program: 1, noStdin: true, safe: `-v v={{x}} '$0 ~ v'`}, true
	case "sed", "gsed":
		return interpreter{code: "e f --expression --file", valued: "l", program: 1, mixed: true, noStdin: true}, true
	case "psql":
		return interpreter{code: "c f --command --file", valued: "d h p U v F P o", mixed: true, safe: `-v v={{x}} with stdin = "SELECT :'v'"`}, true
	case "mysql", "mariadb":
		return interpreter{code: "e --execute", valued: "u h P D S", mixed: true}, true
	case "sqlite", "duckdb":
		return interpreter{code: "-cmd", valued: "-separator -newline -nullvalue", program: 2, mixed: true}, true
	case "su", "runuser":
		return interpreter{code: "c s --command --shell", mixed: true, safe: `USER -c 'program "$1"' sh {{x}}`}, true
	}
	return interpreter{}, false
}

func (in interpreter) cure(name string) string {
	switch {
	case in.safe != "":
		return "write " + name + " " + in.safe
	case in.noStdin:
		return `write awk -v v={{x}} '{ gsub(v, "new"); print }', use {{x:integer}} for a number`
	}
	return "use an sql tool, which binds its parameters"
}

// interpreter holds the rules for name, and reports whether it is one.
func (c *checker) interpreter(name string, args []word) bool {
	in, ok := interpreterOf(name)
	if !ok {
		return false
	}
	how, cure, valued := "as code by "+name, in.cure(name), in.code+" "+in.valued
	given, operands := false, 0
	for i := 0; i < len(args); i++ {
		option, isOption, takesNext := args[i].option(valued)
		if takesNext && i+1 < len(args) && !strings.HasPrefix(args[i+1].prefix(), "-e") {
			i++
		}
		if isOption {
			if isShell(name) && args[i].is("-s") {
				break
			}
			// In perl -{{x}}, the value would pick the option.
			if listed(in.code, option) || option == "" && !in.mixed && !args[i].holds("=") && args[i].only() == nil {
				c.codeWords(args[i:i+1], how, cure)
			}
			if given = given || listed(in.code, option); given && in.code == "c m" {
				break // what follows is the program's own
			}
			continue
		}
		if args[i].is("") {
			continue // sed -i ''
		}
		if operands++; operands == in.program && !given || in.program > 1 && operands > in.program {
			c.codeWords(args[i:i+1], how, cure)
			c.needsValue(args[i].only(), "is the program of "+name)
			given = !args[i].is("-", "/dev/stdin")
		}
		if !in.mixed {
			break
		}
	}
	if !given && !in.noStdin {
		c.code(c.fed(), how+", which reads it from stdin", cure)
	}
	return true
}

// hiddenInterpreter finds one behind a wrapper that is not known, as in uv run python -c.
func (c *checker) hiddenInterpreter(args []word) {
	for i := 0; i+2 < len(args); i++ {
		name := path.Base(args[i].prefix())
		if in, ok := interpreterOf(name); ok && args[i].isLiteral() {
			if option, _, _ := args[i+1].option(in.code + " c"); option != "" {
				c.interpreter(name, args[i+1:])
			}
		}
	}
}

// scriptOf finds the file that an interpreter is told to run.
func scriptOf(name string, args []word) (script word, ok bool) {
	in, _ := interpreterOf(name)
	switch {
	case name == "." || name == "source":
		in.program = 1
	case (name == "uv" || name == "deno" || name == "bun") && len(args) > 0 && args[0].is("run"):
		in, args = interpreter{program: 1, valued: "--with --python"}, args[1:]
	case isShell(name):
		in.code = "c s"
	}
	for i := 0; i < len(args) && in.program == 1; i++ {
		option, isOption, takesNext := args[i].option(in.code + " " + in.valued)
		switch {
		case !isOption:
			return args[i], !in.noStdin // the operand of awk or sed is the program itself
		case option == "f" && takesNext && i+1 < len(args):
			return args[i+1], true
		case listed(in.code, option):
			return word{}, false
		case takesNext:
			i++
		}
	}
	return word{}, false
}
