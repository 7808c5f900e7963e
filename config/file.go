// Package config reads tools files: their layers, includes and script headers,
// and whether a project's file is trusted. It runs nothing.
package config

import (
	"encoding/json"
	"path/filepath"
	"time"
)

// A File is one tools file, or one script that declares tools.
type File struct {
	Decl
	Module string
	Parent *File // the file that includes it

	Settings
	Starter   *bool      `toml:"starter"`
	Include   []string   `toml:"include"`
	Tools     []Tool     `toml:"tools,named"`
	Forms     []Form     `toml:"forms,named"`
	Agents    []Agent    `toml:"agents,named"`
	Providers []Provider `toml:"providers,named"`
	Servers   []Server   `toml:"mcp,named"`
	Hooks     []Hook     `toml:"hooks"`
	Start     []Rule     `toml:"start"`

	// Path is absolute, and empty for the starter.
	Path string
}

// Dir is the folder that paths in the file are relative to; empty for the starter.
func (f *File) Dir() string {
	if f.Path == "" {
		return ""
	}
	return filepath.Dir(f.Path)
}

// Settings are the top-level values, each replaced by a later layer's.
type Settings struct {
	Model       string   `toml:"model"`
	System      *string  `toml:"system"`
	MaxSteps    int      `toml:"max_steps"`
	TokenBudget int      `toml:"token_budget"`
	MaxNesting  int      `toml:"max_nesting"`
	AdminGroups []string `toml:"admin_groups"`
}

// A Tool is [tools.NAME], or a block in a script. A key with a "for" tag belongs to those kinds only.
type Tool struct {
	Decl
	Script bool // declared in the header of its File

	Builtin string `toml:"builtin"`
	Command string `toml:"command"`
	URL     string `toml:"url"`
	SQL     string `toml:"sql"`
	Form    string `toml:"form"`
	Agent   string `toml:"agent"`

	Description string                     `toml:"description"`
	Effect      string                     `toml:"effect" enum:"read,write"`
	Ask         json.RawMessage            `toml:"ask"`
	Params      []Param                    `toml:"params,named" short:"description"`
	Schema      string                     `toml:"schema" for:"command,script,url,sql"`
	With        map[string]json.RawMessage `toml:"with"`
	Timeout     time.Duration              `toml:"timeout"`
	MaxOutput   int                        `toml:"max_output"`
	Root        string                     `toml:"root" for:"command,script,url,sql,builtin,form"`
	Tests       []Test                     `toml:"tests"`

	Stdin    string            `toml:"stdin" for:"command"`
	RunsCode bool              `toml:"runs_code" for:"command"`
	Dir      string            `toml:"dir" for:"command,script"`
	Env      map[string]string `toml:"env" for:"command,script"`
	Context  bool              `toml:"context" for:"command,script"`
	OKExit   []ExitCode        `toml:"ok_exit" for:"command,script"`
	Output   string            `toml:"output" enum:"text,result" for:"command,script"`
	Terminal bool              `toml:"terminal" for:"command,script"`

	Method  string                     `toml:"method" for:"url"`
	Headers map[string]string          `toml:"headers" for:"url"`
	Body    map[string]json.RawMessage `toml:"body" for:"url"`
	JQ      string                     `toml:"jq" for:"url"`

	Database string `toml:"database" for:"sql"`

	Action     string            `toml:"action" enum:"add,update,list" for:"form"`
	Include    []string          `toml:"include" for:"form"`
	Exclude    []string          `toml:"exclude" for:"form"`
	Required   []string          `toml:"required" for:"form"`
	AfterApply map[string]string `toml:"after_apply" for:"form"`
	OnSave     string            `toml:"on_save" for:"form"`

	Fresh bool `toml:"fresh" for:"agent"`
}

// ExitCode is a process's status. Unlike other whole numbers in a file, it may be 0.
type ExitCode uint8

// A Param is a tool's parameter or a form's field.
type Param struct {
	Decl
	Type        string            `toml:"type" enum:"string,integer,number,boolean,array,object,path"`
	Items       *Param            `toml:"items" short:"type"`
	Description string            `toml:"description"`
	Example     json.RawMessage   `toml:"example"`
	Enum        []json.RawMessage `toml:"enum"`
	Min         *float64          `toml:"min"`
	Max         *float64          `toml:"max"`
	Pattern     string            `toml:"pattern"`
	Format      string            `toml:"format"`
	Default     json.RawMessage   `toml:"default"`
	Required    *bool             `toml:"required"`
	Flag        string            `toml:"flag"`
	AllowDash   bool              `toml:"allow_dash"`
}

// A Test is one [[tools.NAME.tests]].
type Test struct {
	Decl
	Args     map[string]json.RawMessage `toml:"args"`
	Contains *string                    `toml:"contains"`
	Equals   *string                    `toml:"equals"`
	Fails    bool                       `toml:"fails"`
}

// A Form is [forms.NAME].
type Form struct {
	Decl
	Description string  `toml:"description"`
	Database    string  `toml:"database"`
	Fields      []Param `toml:"fields,named" short:"description"`
}

// An Agent is [agents.NAME].
type Agent struct {
	Decl
	Model       string   `toml:"model"`
	System      string   `toml:"system"`
	Tools       []string `toml:"tools"`
	MaxSteps    int      `toml:"max_steps"`
	TokenBudget int      `toml:"token_budget"`
}

// A Provider is [providers.NAME].
type Provider struct {
	Decl
	API           string                     `toml:"api" enum:"chat,responses,anthropic"`
	BaseURL       string                     `toml:"base_url"`
	APIKeyEnv     string                     `toml:"api_key_env"`
	APIKeyCommand string                     `toml:"api_key_command"`
	Headers       map[string]string          `toml:"headers"`
	Body          map[string]json.RawMessage `toml:"body"`
	ContextWindow int                        `toml:"context_window"`
	Model         string                     `toml:"model"`
}

// A Server is [mcp.NAME].
type Server struct {
	Decl
	Command   []string          `toml:"command"`
	Env       map[string]string `toml:"env"`
	Dir       string            `toml:"dir"`
	URL       string            `toml:"url"`
	Headers   map[string]string `toml:"headers"`
	Read      []string          `toml:"read"`
	Timeout   time.Duration     `toml:"timeout"`
	MaxOutput int               `toml:"max_output"`
}

// A Hook is one [[hooks]].
type Hook struct {
	Decl
	On      string        `toml:"on,required" enum:"before_tool,after_tool,before_turn"`
	Command string        `toml:"command,required"`
	Tools   []string      `toml:"tools"`
	Agents  []string      `toml:"agents"`
	Timeout time.Duration `toml:"timeout"`
}

// A Rule is one [[start]].
type Rule struct {
	Decl
	When    string       `toml:"when"`
	Use     []string     `toml:"use"`
	Offer   []string     `toml:"offer"`
	Suggest []Suggestion `toml:"suggest" short:"tool"`
}

// A Suggestion is a call that the chat offers to run without the model.
type Suggestion struct {
	Decl
	Tool  string                     `toml:"tool,required"`
	Label string                     `toml:"label"`
	Args  map[string]json.RawMessage `toml:"args"`
}
