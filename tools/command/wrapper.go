package command

import (
	"slices"
	"strings"
)

// A wrapper is a program that starts the command which follows its own arguments.
type wrapper struct {
	valued   string // options that take a value
	code     string // those of them whose value is run
	operands int
}

func wrapperOf(name string) (wrapper, bool) {
	switch name {
	case "sudo", "doas":
		return wrapper{valued: "u g h p C D R T U r t --user --group --chdir"}, true
	case "env":
		return wrapper{valued: "u C S --unset --chdir --split-string", code: "S --split-string"}, true
	case "xargs":
		return wrapper{valued: "a d E I L n P s --arg-file --delimiter --max-args --max-procs"}, true
	case "timeout":
		return wrapper{valued: "k s --kill-after --signal", operands: 1}, true
	case "flock":
		return wrapper{valued: "w E c --timeout --command", code: "c --command", operands: 1}, true
	case "chroot", "taskset", "chrt":
		return wrapper{operands: 1}, true
	case "nice", "ionice":
		return wrapper{valued: "n c --adjustment"}, true
	case "watch":
		return wrapper{valued: "n q --interval"}, true
	case "stdbuf", "strace", "time":
		return wrapper{valued: "i o e f p"}, true
	case "exec":
		return wrapper{valued: "a"}, true
	case "sshpass":
		return wrapper{valued: "p f d P"}, true
	case "nohup", "setsid", "command", "builtin", "busybox", "caffeinate", "unbuffer", "parallel":
		return wrapper{}, true
	}
	return wrapper{}, false
}

const containerOptions = "e u w v p m l h n c --env --env-file --user --workdir --volume --mount --publish --name --network " +
	"--platform --memory --cpus --label --hostname --entrypoint --index --namespace --container --context"

// unwrap splits a wrapper's arguments from the command that it starts, which
// is empty if name is no wrapper.
func (c *checker) unwrap(name string, args []word) (own, inner []word, contained bool) {
	w, ok := wrapperOf(name)
	at := 0
	switch name {
	case "docker", "podman", "nerdctl", "docker-compose", "kubectl", "oc":
		at = slices.IndexFunc(args, func(w word) bool { return w.is("exec", "run") }) + 1
		w, ok, contained = wrapper{valued: containerOptions, code: "--entrypoint", operands: 1}, at > 0, true
	case "command":
		ok = len(args) > 0 && !args[0].is("-v", "-V")
	}
	if !ok {
		return args, nil, false
	}
	at += c.ownArguments(name, w, args[at:])
	own, inner = args[:at], args[at:]
	switch {
	case name == "watch" && !slices.ContainsFunc(own, func(w word) bool { return w.is("-x", "--exec") }):
		c.codeWords(inner, "by the shell that watch starts", "write watch -x program {{x}}")
	case name == "parallel":
		end := slices.IndexFunc(inner, func(w word) bool { return w.is(":::") })
		if end < 0 {
			end = len(inner)
		}
		c.codeWords(inner[:end], "by the shell that parallel starts", "write parallel program ::: {{x}}")
	case name == "xargs" && len(inner) == 1 && inner[0].is("env", "sudo"), name == "xargs" && intoShell(inner):
		c.code(c.fed(), "by xargs", `write xargs sh -c 'program "$1"' sh`)
	}
	return own, inner, contained
}

// intoShell reports whether xargs would put its input in the script of sh -c.
func intoShell(inner []word) bool {
	return len(inner) > 1 && isShell(inner[0].prefix()) && inner[1].is("-c") && (len(inner) == 2 || inner[2].holds("{}"))
}

// ownArguments counts a wrapper's options, operands and assignments.
func (c *checker) ownArguments(name string, w wrapper, args []word) int {
	for i := 0; i < len(args); i++ {
		option, isOption, takesNext := args[i].option(w.valued)
		if takesNext && i+1 < len(args) {
			i++
		}
		switch {
		case listed(w.code, option) || name == "ssh" && option == "o" && !harmlessSetting(args[i]):
			c.codeWords(args[i:i+1], "by "+name, "pass {{x}} as an argument of the command")
		case isOption, args[i].is("-"):
		case (name == "env" || name == "sudo") && c.assignWord(args[i]):
		case w.operands > 0:
			c.needsValue(args[i].only(), "comes before the command that "+name+" starts")
			if s := args[i].only(); s != nil {
				s.single = true
			}
			w.operands--
		default:
			return i
		}
	}
	return len(args)
}

// harmlessSetting reports whether the value of ssh -o names a setting that starts no program.
func harmlessSetting(w word) bool {
	key, _, named := strings.Cut(strings.ToLower(w.prefix()), "=")
	return named && !strings.Contains(key, "command") && !strings.Contains(key, "provider")
}

// ssh joins the words after the host into a line for the remote shell, so that line is checked too.
func (c *checker) ssh(args []word) {
	at := c.ownArguments("ssh", wrapper{valued: "B b c D E e F I i J L l m O o P p Q R S W w", code: "F I", operands: 1}, args)
	c.arguments("ssh", args[:at])
	const how, cure = "by the remote shell", "write ssh HOST program {{x}}"
	if at == len(args) {
		c.code(c.fed(), how, cure)
		return
	}
	var source strings.Builder
	for _, w := range args[at:] {
		for _, p := range w.pieces {
			switch {
			case p.slot != nil:
				source.WriteRune(p.slot.marker)
			case p.expansion != nil:
				c.code(c.within(p.expansion, true), how, cure)
				source.WriteString("${_}") // not known until it runs
			default:
				source.WriteString(p.text)
			}
		}
		source.WriteByte(' ')
	}
	file, err := c.parse(source.String())
	if err != nil || c.hosts == maxDepth || strings.Contains(source.String(), "$'") {
		c.codeWords(args[at:], how, cure)
		return
	}
	remote := checker{line: c.line, runsCode: c.runsCode, stdin: c.fed(), remote: true, text: source.String(), hosts: c.hosts + 1, err: c.err}
	remote.check(file)
	c.err = remote.err
}
