package agent

import (
	"cmp"
	"fmt"
	"slices"

	"toolchat/agent/event"
	"toolchat/tools"
)

type budgetError string

func (e budgetError) Error() string { return string(e) }

// checkBudgets reports a budget, of this turn or of a caller, that allows no more requests.
func (t *turn) checkBudgets() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.spentBudget()
}

func (t *turn) spentBudget() error {
	for u := t; u != nil; u = u.caller {
		whose, tokens, steps := "the", "token_budget or --token-budget", "max_steps or --max-steps"
		if u.caller != nil {
			whose, tokens, steps = u.agent.Name+"'s", "its token_budget", "its max_steps"
		}
		if limit, used := u.agent.TokenBudget, t.spent[u.agent.Name]; limit > 0 && used >= limit {
			return budgetError(fmt.Sprintf("%s token budget is spent (%d of %d); raise %s", whose, used, limit, tokens))
		}
		if limit := cmp.Or(u.agent.MaxSteps, DefaultMaxSteps); u.steps >= limit {
			return budgetError(fmt.Sprintf("%s step cap of %d model requests was reached; raise %s", whose, limit, steps))
		}
	}
	return nil
}

// takeStep counts a request against this turn and its callers, if they allow one.
func (t *turn) takeStep() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.spentBudget(); err != nil {
		return err
	}
	for u := t; u != nil; u = u.caller {
		u.steps++
	}
	return nil
}

// spend counts tokens against this turn and its callers.
func (t *turn) spend(usage tools.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.spent == nil {
		t.spent = map[string]int{}
	}
	var counted []string // an agent that calls itself pays once
	for u := t; u != nil; u = u.caller {
		u.usage = u.usage.Add(usage)
		if !slices.Contains(counted, u.agent.Name) {
			counted = append(counted, u.agent.Name)
			t.spent[u.agent.Name] += usage.Total
		}
	}
}

// maxRepeats is how many rounds one call may fail in before the turn is stopped.
const maxRepeats = 4

// countFailures stops a model that keeps making the same failing call. A write
// that works starts the count again, since it may have removed the cause. With
// no result function, all the calls failed.
func (t *turn) countFailures(calls []tools.Request, result func(i int) (ok, wrote bool)) (outcome event.Outcome, stuck bool) {
	round := map[string]bool{}
	for i, call := range calls {
		key := call.Name + " (broken arguments)"
		if args, err := tools.ParseArgs(call.Arguments); err == nil {
			key = call.Name + " " + string(args.JSON())
		}
		if t.failures == nil {
			t.failures = map[string]int{}
		}
		if result != nil {
			if ok, wrote := result(i); wrote {
				clear(t.failures)
				continue
			} else if ok {
				delete(t.failures, key)
				continue
			}
		}
		if !round[key] {
			round[key] = true
			t.failures[key]++
		}
		if t.failures[key] >= maxRepeats {
			stuck, outcome = true, event.Outcome{Status: event.Stopped, Reason: fmt.Sprintf(
				"the model made the same failing call %d times: %s", maxRepeats, tools.Shorten(key, 200))}
		}
	}
	return outcome, stuck
}
