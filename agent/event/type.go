package event

import (
	"reflect"
	"time"
)

// kinds gives each event its "type", and says which ones a session's log keeps.
var kinds = []struct {
	name string
	of   reflect.Type
	kept bool
}{
	{"text", reflect.TypeFor[Text](), false},
	{"reasoning", reflect.TypeFor[Reasoning](), false},
	{"tool_output", reflect.TypeFor[ToolOutput](), false},
	{"retry", reflect.TypeFor[Retry](), false},
	{"notice", reflect.TypeFor[Notice](), false},
	{"approval", reflect.TypeFor[Approval](), false},
	{"terminal", reflect.TypeFor[Terminal](), false},
	{"message", reflect.TypeFor[Message](), true},
	{"tool_start", reflect.TypeFor[ToolStart](), true},
	{"tool_run", reflect.TypeFor[ToolRun](), true},
	{"tool_end", reflect.TypeFor[ToolEnd](), true},
	{"compact", reflect.TypeFor[Compact](), true},
	{"spend", reflect.TypeFor[Spend](), true},
	{"undo", reflect.TypeFor[Undo](), true},
	{"choices", reflect.TypeFor[Choices](), true},
	{"agent_done", reflect.TypeFor[AgentDone](), true},
	{"done", reflect.TypeFor[Done](), true},
}

// Stamp sets an event's type and time, and reports whether a session's log keeps it.
func Stamp(e Event) (kept bool) {
	name, kept := Kind(e)
	e.Header().Type, e.Header().Time = name, time.Now().UTC().Truncate(time.Millisecond)
	return kept
}

// Kind returns the name of an event's type, and whether a session's log keeps it.
func Kind(e Event) (name string, kept bool) {
	of := reflect.TypeOf(e).Elem()
	for _, kind := range kinds {
		if kind.of == of {
			return kind.name, kind.kept
		}
	}
	panic("event: " + of.Name() + " is not listed in kinds")
}

// New returns an empty event of the named type, or nil if there is no such type.
func New(name string) Event {
	for _, kind := range kinds {
		if kind.name == name {
			return reflect.New(kind.of).Interface().(Event)
		}
	}
	return nil
}
