package agent

import (
	"encoding/json"
	"fmt"
	"strings"

	"toolchat/tools"
)

// checkAnswer returns the answer, which is bare JSON if the agent has a schema.
func (t *turn) checkAnswer(text string) (string, error) {
	if t.agent.Schema == nil {
		return text, nil
	}
	text = strings.TrimSpace(text)
	if _, fenced, ok := strings.Cut(text, "```"); ok && !json.Valid([]byte(text)) {
		if end := strings.LastIndex(fenced, "```"); end >= 0 {
			text = strings.TrimSpace(strings.TrimPrefix(fenced[:end], "json"))
		}
	}
	var value json.RawMessage
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return "", fmt.Errorf("the answer is not JSON: %w", err)
	}
	if err := tools.NewChecker(t.agent.Schema).Check(value); err != nil {
		return "", fmt.Errorf("the answer does not meet the schema: %w", err)
	}
	return text, nil
}
