package tools

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Result is what a call gives back.
type Result struct {
	Success bool            `json:"success"`
	Data    json.RawMessage `json:"data,omitempty"`
	Message string          `json:"message,omitempty"`
}

// OK is a success that is only text.
func OK(message string) Result { return Result{Success: true, Message: message} }

// Data is a success that is a value, given to the model as JSON.
func Data[T any](value T) Result {
	data, err := encode(value)
	if err != nil {
		return Failf("the result cannot be written as JSON: %v", err)
	}
	return Result{Success: true, Data: data}
}

// Fail is a failure that tells the model err.
func Fail(err error) Result { return Result{Message: err.Error()} }

// Failf is a failure with a formatted message.
func Failf(format string, a ...any) Result { return Result{Message: fmt.Sprintf(format, a...)} }

// Text is the result as the model sees it. It is never empty, which servers reject.
func (r Result) Text() string {
	text := r.Message
	if data := Text(r.Data); len(r.Data) > 0 && (text == "" || data != "null") {
		if text != "" {
			text += "\n"
		}
		text += data
	}
	if strings.TrimSpace(text) == "" {
		text = "(no output)"
	}
	if !r.Success {
		return "Error: " + strings.TrimPrefix(text, "Error: ")
	}
	return text
}
