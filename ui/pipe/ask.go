package pipe

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"toolchat/tools"
	"toolchat/ui/markdown"
)

// An Asker reads answers from a terminal, a line at a time.
type Asker struct{ Terminal *os.File }

// Line shows a question and returns the answer, or "" if none comes. What was typed before is dropped.
func (a *Asker) Line(ctx context.Context, out io.Writer, question string) (answer string, answered bool) {
	dropTyped(a.Terminal)
	fmt.Fprint(out, question)
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, err := bufio.NewReader(a.Terminal).ReadString('\n'); err == nil {
			lines <- strings.TrimSpace(line)
		}
	}()
	select {
	case answer, answered = <-lines:
	case <-ctx.Done():
	}
	if !answered {
		fmt.Fprintln(out)
	}
	return answer, answered
}

func (a *Asker) ask(ctx context.Context, out io.Writer, q tools.Question) tools.Answer {
	who := "The model"
	if q.Agent != "" {
		who = "The agent " + q.Agent
	}
	text := fmt.Sprintf("? %s wants to run %s:\n    %s\n", who, q.Tool, strings.ReplaceAll(strings.TrimRight(q.Preview.Text, "\n"), "\n", "\n    "))
	if q.Reason != "" {
		text += "  It asks because " + q.Reason + ".\n"
	}
	choices := "y once, n [reason] refuse"
	if q.Always != "" {
		choices = "y once, a always (" + tools.Shorten(strings.ReplaceAll(q.Always, "\n", " "), 60) + "), n [reason] refuse"
	}
	fmt.Fprint(out, markdown.Reveal(text))
	for {
		line, answered := a.Line(ctx, out, markdown.Reveal("  Approve? "+choices+": "))
		word, reason, _ := strings.Cut(line, " ")
		switch word, line = strings.ToLower(word), strings.ToLower(line); {
		case line == "y" || line == "yes":
			return tools.Answer{Allow: true}
		case (line == "a" || line == "always") && q.Always != "":
			return tools.Answer{Allow: true, Always: true}
		case word == "n" || word == "no" || !answered:
			return tools.Answer{Reason: strings.TrimSpace(reason)}
		}
	}
}
