package builtin

import (
	"context"

	"toolchat/tools"
	"toolchat/tools/builtin/internal/arithmetic"
)

type calculateArgs struct {
	Expression string `json:"expression" jsonschema:"Such as round(sqrt(2)*3^4, 2)"`
}

// Calculate does arithmetic, exactly wherever the result is a fraction.
func Calculate() tools.Tool {
	return tools.Func("calculate", "Evaluate arithmetic.", func(ctx context.Context, a calculateArgs) (string, error) {
		return arithmetic.Evaluate(ctx, a.Expression)
	}, kind, tools.ReadOnly)
}
