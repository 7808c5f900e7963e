// Package e2e tests the whole program as a process: in a pseudo-terminal, under
// signals, and on the project's own docs and examples.
package e2e
