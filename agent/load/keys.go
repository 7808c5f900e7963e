package load

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"toolchat/agent/provider"
	"toolchat/config"
	"toolchat/tools/files"
)

const keysVersion = 1

// keyFile is what the chat's setup has stored. Any tools file comes before it.
type keyFile struct {
	Version   int      `json:"version"`
	Model     string   `json:"model"` // PROVIDER/MODEL
	Providers []Stored `json:"providers"`
}

// Stored is one provider that was set up. A preset has no BaseURL.
type Stored struct {
	Name    string `json:"name"`
	BaseURL string `json:"base_url,omitempty"`
	Key     string `json:"key,omitempty"`
}

// Config is the provider as a catalog takes it.
func (s Stored) Config() provider.Config {
	return provider.Config{Name: s.Name, BaseURL: s.BaseURL, APIKey: s.Key}
}

func keysPath() string { return filepath.Join(config.DataDir(), "keys.json") }

// readKeys returns what is stored, which may be nothing.
func readKeys() (keyFile, error) {
	var keys keyFile
	content, err := os.ReadFile(keysPath())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return keys, nil
	} else if err != nil {
		return keys, err
	}
	if err := json.Unmarshal(content, &keys); err != nil {
		return keyFile{}, fmt.Errorf("it is damaged: %w", err)
	}
	if keys.Version > keysVersion {
		return keyFile{}, errors.New("a newer toolchat wrote it")
	}
	return keys, nil
}

// StoreKey keeps a provider for its owner alone, and makes model the default.
func StoreKey(stored Stored, model string) error {
	keys, err := readKeys()
	if err != nil {
		return err
	}
	keys.Providers = append(slices.DeleteFunc(keys.Providers, func(s Stored) bool { return s.Name == stored.Name }), stored)
	keys.Version, keys.Model = keysVersion, model
	content, err := json.MarshalIndent(keys, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(config.DataDir(), 0o700); err != nil {
		return err
	}
	return files.WriteAtomic(keysPath(), append(content, '\n'), 0o600)
}
