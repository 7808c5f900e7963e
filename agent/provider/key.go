package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"toolchat/tools/command"
)

const (
	keyCommandTimeout = time.Minute // long enough to unlock a password manager
	masked            = "***"
	shortestSecret    = 6 // anything shorter would mask ordinary words
)

// A keySource remembers what api_key_command printed.
type keySource struct {
	optional bool // the server may do without a key
	notify   func(string)
	busy     chan struct{} // held while the command runs
	printed  atomic.Pointer[string]
}

// knownKey returns the key, if it can be had without running anything.
func (e *endpoint) knownKey() string {
	if printed := e.key.printed.Load(); printed != nil {
		return *printed
	}
	return cmp.Or(strings.TrimSpace(os.Getenv(e.APIKeyEnv)), strings.TrimSpace(e.APIKey))
}

// checkKey fails if the provider needs a key and has no way to one.
func (e *endpoint) checkKey() error {
	if e.APIKeyEnv == "" || e.APIKeyCommand != "" || e.key.optional || e.knownKey() != "" || e.keyInHeaders() {
		return nil
	}
	return fmt.Errorf("%s has no key; set %s", cmp.Or(e.Name, e.address()), e.APIKeyEnv)
}

func (e *endpoint) keyInHeaders() bool {
	return e.header.Get("Authorization") != "" || e.header.Get("X-Api-Key") != ""
}

// loadKey returns the key. The command runs until it has succeeded once.
func (e *endpoint) loadKey(ctx context.Context) (string, error) {
	if key := e.knownKey(); key != "" || e.APIKeyCommand == "" {
		return key, nil
	}
	select {
	case e.key.busy <- struct{}{}:
		defer func() { <-e.key.busy }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if key := e.knownKey(); key != "" {
		return key, nil
	}
	key, err := runKeyCommand(ctx, e.APIKeyCommand, e.Dir)
	if err != nil {
		return "", fmt.Errorf("the api_key_command of %s: %w", cmp.Or(e.Name, e.address()), err)
	}
	if e.key.notify != nil {
		e.key.notify(key)
	}
	e.key.printed.Store(&key)
	return key, nil
}

// mask hides the provider's secrets in text.
func (e *endpoint) mask(text string) string {
	for _, secret := range append([]string{e.knownKey()}, e.secrets...) {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, masked)
		}
	}
	return text
}

func (e *endpoint) keyHint() string {
	switch {
	case e.APIKeyEnv != "" && os.Getenv(e.APIKeyEnv) != "":
		return "check the key in " + e.APIKeyEnv
	case e.APIKey != "":
		return "check the stored key"
	case e.APIKeyCommand != "":
		return "check the key that api_key_command prints"
	case e.APIKeyEnv != "":
		return "no key was sent: set " + e.APIKeyEnv
	case e.keyInHeaders():
		return "check the key in the provider's headers"
	}
	return "no key was sent: name its variable with the provider's api_key_env"
}

// runKeyCommand returns the first line printed; password managers put notes after it.
func runKeyCommand(ctx context.Context, line, dir string) (string, error) {
	argv, err := command.Shell(line, dir)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, keyCommandTimeout, fmt.Errorf("it took over %v; check that it waits for no input", keyCommandTimeout))
	defer cancel()
	exit, err := command.Process{Argv: argv, Dir: dir}.Run(ctx)
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	key, _, _ := strings.Cut(strings.TrimSpace(exit.Stdout.String()), "\n")
	key = strings.TrimSpace(key)
	switch stderr := exit.Stderr.String(); {
	case exit.Code != 0:
		if key != "" {
			stderr = strings.ReplaceAll(stderr, key, masked)
		}
		return "", errors.New(strings.TrimSuffix(fmt.Sprintf("it exited with %d: %s", exit.Code, oneLine(stderr)), ": "))
	case key == "":
		return "", errors.New("it printed nothing; it must print the key")
	}
	return key, nil
}
