package builtin

import (
	"context"

	"toolchat/tools"
	"toolchat/tools/builtin/internal/arithmetic"
)

type calculateArgs struct {
	Expression string `json:"expression"`
}

// Calculate does arithmetic, exactly wherever the result is a fraction.
func Calculate() tools.Tool {
	return tools.Func("calculate", "Evaluate arithmetic. log is natural; angles are radians.", func(ctx context.Context, a calculateArgs) (string, error) {
		return arithmetic.Evaluate(ctx, a.Expression)
	}, kind, tools.ReadOnly)
}
