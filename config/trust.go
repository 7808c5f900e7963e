package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Trust is what the user has said about a project's file.
type Trust int

// The states of a project's file.
const (
	NoProject Trust = iota // there is none, or it needs no trust
	Untrusted              // never trusted, so it was not read
	Changed                // trusted once, but it or an include has changed since
	Trusted
)

// A Project is the tools file in the workspace.
type Project struct {
	Path  string
	Trust Trust
	// Files is the project's file and its includes. It is set if they were read.
	Files []*File

	digest string
}

const trustVersion = 1

type trustRecord struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Digest  string `json:"digest"`
}

// A file for each project, so that two programs never rewrite the same one.
func (p Project) recordPath() string {
	return filepath.Join(DataDir(), "trust", hash([]byte(p.Path))[:32]+".json")
}

// record returns what was trusted, and whether anything ever was. One that
// cannot be understood matches no content, so the user is asked again.
func (p Project) record() (digest string, found bool) {
	content, err := os.ReadFile(p.recordPath())
	if absent(err) {
		return "", false
	}
	var record trustRecord
	if json.Unmarshal(content, &record) != nil || record.Version != trustVersion {
		return "", true
	}
	return record.Digest, true
}

// Grant trusts the project's files as they were when they were read.
func (p Project) Grant() error {
	if p.digest == "" {
		return fmt.Errorf("%s was not read, so it cannot be trusted", p.Path)
	}
	content, err := json.Marshal(trustRecord{trustVersion, p.Path, p.digest})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(p.recordPath()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(p.recordPath(), append(content, '\n'), 0o600)
}

// Revoke forgets that the project was ever trusted.
func (p Project) Revoke() error {
	if err := os.Remove(p.recordPath()); !absent(err) {
		return err
	}
	return nil
}
