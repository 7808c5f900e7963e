// Package tools declares what a model may call, and holds the one gate that
// every call passes.
//
// Make a tool with [Func], [Define] or [Registry.Scan], or implement [Tool].
// The packages below this one each add a kind: commands, HTTP, SQL and so on.
package tools

import (
	"context"
	"fmt"
	"time"
)

// A Tool is a declaration and a function. It may also be a [Validator] or a [Preparer].
type Tool interface {
	Spec() Spec
	Run(ctx context.Context, call *Call) Result
}

// A Validator checks what a schema cannot say. Its error goes to the model.
type Validator interface {
	Validate(args Args) error
}

// A Preparer works out what a call would do before anyone is asked about it.
// Prepare must have no side effects, since the call may yet be refused.
type Preparer interface {
	Prepare(ctx context.Context, call *Call) (Plan, error)
}

// Effect says whether a tool changes anything.
type Effect string

// A read runs unasked, beside other reads. A write asks first and runs alone.
const (
	Read  Effect = "read"
	Write Effect = "write"
)

// Ask says how much a call needs the user's consent. Later values need more.
type Ask int

// The levels of consent.
const (
	AskByEffect Ask = iota // AskNever for a read, AskUsually for a write
	AskNever
	AskUsually // lifted by "always" and by --yes
	AskAlways  // lifted only by --allow
)

// Defaults for the zero values in a [Spec].
const (
	DefaultTimeout   = 60 * time.Second
	DefaultMaxOutput = 32 << 10
	NoTimeout        = time.Duration(-1)
)

// Spec declares a tool. Only Name is required.
type Spec struct {
	Name        string
	Module      string
	Kind        string // for listings: "command", "url", "go" and so on
	Description string
	Schema      *Schema // of all parameters, those in With too
	Effect      Effect  // Write if empty

	Ask   Ask
	AskIf func(args Args) (bool, error) // picks AskAlways or AskNever; an error asks

	With  Args     // fixed by the author and hidden from the model
	Paths []string // parameters that must lie inside Root
	Root  string   // the workspace if empty

	Timeout   time.Duration
	MaxOutput int // bytes

	Source  Source
	Version string // changes with the declaration, which ends an "always"
}

// Source is where a tool was declared.
type Source struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (s Source) String() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// A Plan is a prepared call.
type Plan struct {
	Preview Preview
	Ask     Ask    // raises the tool's own level for this call
	Reason  string // why Ask was raised
	Covers  string // what "always" covers; the whole tool if empty
	Run     func(ctx context.Context) Result
}

// Preview shows a person what a call does.
type Preview struct {
	Text  string `json:"text,omitempty"`  // all of it: the exact command, request or diff
	Diff  bool   `json:"diff,omitempty"`  // Text holds a unified diff
	Shell string `json:"shell,omitempty"` // a shell command with the same effect, if there is one
}

// An Option changes a declaration.
type Option func(*Spec)

// ReadOnly is the [Option] for a tool that changes nothing.
func ReadOnly(s *Spec) { s.Effect = Read }

// Named is the [Option] that gives a tool another name.
func Named(name string) Option { return func(s *Spec) { s.Name = name } }

// Described is the [Option] that gives a tool another description.
func Described(text string) Option { return func(s *Spec) { s.Description = text } }

// New makes a tool from a declaration and a function.
func New(spec Spec, run func(ctx context.Context, call *Call) Result) Tool {
	return Planned(spec, func(_ context.Context, call *Call) (Plan, error) {
		return Plan{Run: func(ctx context.Context) Result { return run(ctx, call) }}, nil
	})
}

// Planned makes a tool that prepares each call. The plan's Run must be set.
func Planned(spec Spec, prepare func(ctx context.Context, call *Call) (Plan, error)) Tool {
	return &planned{spec, prepare}
}

// Configure returns tool under a changed declaration.
func Configure(tool Tool, options ...Option) Tool {
	return Planned(tool.Spec().with(options), func(ctx context.Context, call *Call) (Plan, error) {
		return prepare(ctx, tool, call)
	})
}

func (s Spec) with(options []Option) Spec {
	for _, option := range options {
		option(&s)
	}
	return s
}

type planned struct {
	spec    Spec
	prepare func(context.Context, *Call) (Plan, error)
}

func (p *planned) Spec() Spec { return p.spec }

func (p *planned) Prepare(ctx context.Context, call *Call) (Plan, error) {
	return p.prepare(ctx, call)
}

func (p *planned) Run(ctx context.Context, call *Call) Result {
	ctx = withCall(ctx, call)
	plan, err := p.prepare(ctx, call)
	if err != nil {
		return Fail(err)
	}
	return plan.Run(ctx)
}

// prepare gives every tool a plan, whichever interfaces it implements.
func prepare(ctx context.Context, tool Tool, call *Call) (plan Plan, err error) {
	defer survive("the tool", &err)
	if validator, ok := tool.(Validator); ok {
		if err := validator.Validate(call.Args); err != nil {
			return Plan{}, err
		}
	}
	if preparer, ok := tool.(Preparer); ok {
		if plan, err = preparer.Prepare(ctx, call); err != nil {
			return Plan{}, err
		}
	}
	if plan.Run == nil {
		plan.Run = func(ctx context.Context) Result { return tool.Run(ctx, call) }
	}
	return plan, nil
}

// survive, deferred, turns a panic into an error.
func survive(who string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s crashed: %v", who, cause)
	}
}

func safely(who string, do func() error) (err error) {
	defer survive(who, &err)
	return do()
}
