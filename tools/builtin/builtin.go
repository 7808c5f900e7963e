// Package builtin holds the tools that need no declaration but their name.
package builtin

import "toolchat/tools"

// Own reports whether a file is one of toolchat's own, such as tools.toml. Its
// argument is absolute and holds no links. A write to such a file always asks.
// A nil Own knows no file.
type Own func(realAbsolutePath string) bool

type maker struct {
	name string
	make func() tools.Tool
}

func makers(own Own) []maker {
	return []maker{
		{"read_file", ReadFile},
		{"list_files", ListFiles},
		{"search_files", SearchFiles},
		{"write_file", func() tools.Tool { return WriteFile(own) }},
		{"edit_file", func() tools.Tool { return EditFile(own) }},
		{"shell", Shell},
		{"fetch_url", FetchURL},
		{"calculate", Calculate},
		{"date_time", DateTime},
	}
}

// Named builds the tool of that name, and no other.
func Named(name string, own Own) (tools.Tool, bool) {
	for _, m := range makers(own) {
		if m.name == name {
			return m.make(), true
		}
	}
	return nil, false
}

// Names lists what [Named] can build.
func Names() []string {
	var names []string
	for _, m := range makers(nil) {
		names = append(names, m.name)
	}
	return names
}

func kind(s *tools.Spec) { s.Kind = "builtin" }
