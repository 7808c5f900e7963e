package cli

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"toolchat/agent/event"
	"toolchat/config"
)

// An exit is an exit code. As an error, it says that its cause has been reported.
type exit int

const (
	exitFailed      exit = 1
	exitUsage       exit = 2 // also for any error that is not marked otherwise
	exitUnapproved  exit = 3
	exitUnfinished  exit = 4
	exitInterrupted exit = 130
	exitReaderLeft  exit = 141 // as if by SIGPIPE
)

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// A failure is an error that is not the user's or the configuration's.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// exitOf is the exit for a turn, or nil for one that finished.
func exitOf(outcome event.Outcome) error {
	switch {
	case outcome.Status == event.Cancelled:
		return exitInterrupted
	case outcome.Status == event.Failed:
		return exitFailed
	case outcome.Status != event.Finished:
		return exitUnfinished
	case outcome.Unapproved:
		return exitUnapproved
	}
	return nil
}

// exitCode reports a command's error, and returns the code for it.
func (a *app) exitCode(ctx context.Context, err error) int {
	code, reported := errors.AsType[exit](err)
	_, isFailure := errors.AsType[failure](err)
	problems, inFiles := errors.AsType[config.Problems](err)
	switch {
	case err == nil:
	case ctx.Err() != nil, errors.Is(err, context.Canceled):
		code = exitInterrupted
	case reported:
	case errors.Is(err, syscall.EPIPE):
		code = exitReaderLeft
	case inFiles:
		a.say("%s", problems)
		code = exitUsage
	default:
		a.say("toolchat: %s", err)
		if code = exitUsage; isFailure {
			code = exitFailed
		}
	}
	return int(code)
}
