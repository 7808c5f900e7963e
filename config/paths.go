package config

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// FileName is the name of the user's and of a project's tools file.
const FileName = "tools.toml"

// UserFile is the path of the user's own tools file, which need not exist.
func UserFile() string { return filepath.Join(xdg("XDG_CONFIG_HOME", ".config"), FileName) }

// DataDir is the folder for sessions, form entries and trust, which need not exist.
func DataDir() string { return xdg("XDG_DATA_HOME", filepath.Join(".local", "share")) }

func xdg(variable, fallback string) string {
	// A relative path would let the current folder stand in for the user's own.
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "toolchat")
	}
	return filepath.Join(home(), fallback, "toolchat")
}

func home() string {
	if dir, err := os.UserHomeDir(); err == nil && filepath.IsAbs(dir) {
		return dir
	}
	if current, err := user.Current(); err == nil { // service managers may set no HOME
		return current.HomeDir
	}
	return string(filepath.Separator)
}

// Resolve makes a path written in the file absolute. The empty path stays empty.
func (f *File) Resolve(path string) string {
	switch {
	case path == "" || filepath.IsAbs(path):
		return path
	case path == "~" || strings.HasPrefix(path, "~/"):
		return filepath.Join(home(), path[1:])
	}
	return filepath.Join(f.Dir(), path)
}

// displayPath is a path as messages give it: short if it is in the workspace.
func displayPath(workspace, path string) string {
	if relative, err := filepath.Rel(workspace, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
