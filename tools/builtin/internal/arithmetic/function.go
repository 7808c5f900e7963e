package arithmetic

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"
)

var constants = map[string]string{
	"pi": "3.141592653589793238462643383279502884197",
	"e":  "2.718281828459045235360287471352662497757",
}

type function struct {
	least, most int // arguments
	run         func(args []number) (number, error)
}

var functions = sync.OnceValue(func() map[string]function {
	const many = maxLength
	compare := func(a, b number) int { return a.Cmp(b.Rat) }
	return map[string]function{
		"abs":       {1, 1, func(a []number) (number, error) { return number{Rat: new(big.Rat).Abs(a[0].Rat)}, nil }},
		"min":       {1, many, func(a []number) (number, error) { return slices.MinFunc(a, compare), nil }},
		"max":       {1, many, func(a []number) (number, error) { return slices.MaxFunc(a, compare), nil }},
		"sum":       {1, many, func(a []number) (number, error) { return total(a, 1) }},
		"mean":      {1, many, func(a []number) (number, error) { return total(a, len(a)) }},
		"pow":       {2, 2, func(a []number) (number, error) { return power(a[0], a[1]) }},
		"mod":       {2, 2, func(a []number) (number, error) { return operate(a[0], "%", a[1]) }},
		"floor":     rounding(floor),
		"ceil":      rounding(func(r *big.Rat) *big.Rat { r = floor(r.Neg(r)); return r.Neg(r) }),
		"trunc":     rounding(func(r *big.Rat) *big.Rat { return r.SetInt(new(big.Int).Quo(r.Num(), r.Denom())) }),
		"round":     rounding(func(r *big.Rat) *big.Rat { r.SetString(r.FloatString(0)); return r }),
		"factorial": {1, 1, factorial},
		"gcd":       {2, 2, gcd},
		"sqrt":      {1, 1, squareRoot},
		"exp":       {1, 1, exponential},
		"log":       {1, 2, logarithm},
		"ln":        {1, 1, logarithm},
		"log2":      {1, 1, func(a []number) (number, error) { return logarithm(append(a, whole(2))) }},
		"log10":     {1, 1, func(a []number) (number, error) { return logarithm(append(a, whole(10))) }},
		"cbrt":      floating(math.Cbrt),
		"sin":       floating(sine),
		"cos":       floating(cosine),
		"tan":       floating(tangent),
		"asin":      floating(math.Asin),
		"acos":      floating(math.Acos),
		"atan":      floating(math.Atan),
		"radians":   floating(func(x float64) float64 { return x / 180 * math.Pi }),
		"degrees":   floating(func(x float64) float64 { return x / math.Pi * 180 }),
	}
})

func functionNames() string { return strings.Join(slices.Sorted(maps.Keys(functions())), " ") }

func call(name string, args []number) (number, error) {
	f := functions()[name]
	if len(args) < f.least || len(args) > f.most {
		return number{}, fmt.Errorf("%s cannot take %d arguments; commas part arguments, not thousands", name, len(args))
	}
	result, err := f.run(args)
	if err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	result.rough = result.rough || slices.ContainsFunc(args, func(n number) bool { return n.rough })
	return result, nil
}

func floating(f func(float64) float64) function {
	return function{1, 1, func(args []number) (number, error) {
		x, err := args[0].float()
		if err != nil {
			return number{}, err
		}
		return approximate(f(x))
	}}
}

// rounding makes a function of a number and optional decimal places. toWhole may change its argument.
func rounding(toWhole func(*big.Rat) *big.Rat) function {
	return function{1, 2, func(args []number) (number, error) {
		places := append(args, whole(0))[1]
		if !places.IsInt() {
			return number{}, errors.New("the decimal places must be a whole number")
		}
		scale, err := power(whole(10), places)
		if err != nil {
			return number{}, err
		}
		rounded := toWhole(new(big.Rat).Mul(args[0].settled().Rat, scale.Rat))
		return number{Rat: rounded.Quo(rounded, scale.Rat)}, nil
	}}
}

func total(args []number, divisor int) (number, error) {
	sum := whole(0)
	for _, n := range args {
		if sum.Add(sum.Rat, n.Rat); sum.bits() > maxBits {
			return sum, errTooBig
		}
	}
	return operate(sum, "/", whole(int64(divisor)))
}

func factorial(args []number) (number, error) {
	n := args[0].settled()
	if !n.IsInt() || n.Sign() < 0 {
		return n, errors.New("it needs a whole number, 0 or more")
	} else if n.bits() > 13 {
		return n, errTooBig
	}
	return number{Rat: new(big.Rat).SetInt(new(big.Int).MulRange(1, n.Num().Int64()))}, nil
}

func gcd(args []number) (number, error) {
	if !args[0].IsInt() || !args[1].IsInt() {
		return number{}, errors.New("it needs whole numbers")
	}
	return number{Rat: new(big.Rat).SetInt(new(big.Int).GCD(nil, nil, args[0].Num(), args[1].Num()))}, nil
}

func squareRoot(args []number) (number, error) {
	n := args[0]
	if n.Sign() < 0 {
		return n, errUnreal
	}
	root := new(big.Rat).SetFrac(new(big.Int).Sqrt(n.Num()), new(big.Int).Sqrt(n.Denom()))
	if new(big.Rat).Mul(root, root).Cmp(n.Rat) == 0 {
		return number{Rat: root}, nil
	}
	square := new(big.Float).SetPrec(128).SetRat(n.Rat)
	square.Sqrt(square).Rat(root)
	return number{Rat: root, rough: true}, nil
}

func exponential(args []number) (number, error) {
	x, _ := args[0].Float64()
	if math.Abs(x) > 708 {
		return number{}, errTooBig
	}
	return approximate(math.Exp(x))
}

// logarithm is the natural one, unless a base is given.
func logarithm(args []number) (number, error) {
	logs := []float64{1, 1}
	for i, n := range args {
		if n.Sign() <= 0 {
			return n, errUnreal
		}
		mantissa := new(big.Float)
		exponent := new(big.Float).SetRat(n.Rat).MantExp(mantissa)
		m, _ := mantissa.Float64()
		logs[i] = math.Log(m) + float64(exponent)*math.Ln2
		if gap, _ := new(big.Rat).Sub(n.Rat, big.NewRat(1, 1)).Float64(); math.Abs(gap) < 0.5 {
			logs[i] = math.Log1p(gap)
		}
	}
	if logs[1] == 0 {
		return number{}, errZero
	}
	return approximate(logs[0] / logs[1])
}

func sine(x float64) float64   { return snap(math.Sin(x), x) }
func cosine(x float64) float64 { return snap(math.Cos(x), x) }

func tangent(x float64) float64 {
	if cosine(x) == 0 {
		return math.NaN()
	}
	return sine(x) / cosine(x)
}

// snap makes sin(pi) zero: a result within the angle's own rounding is only that rounding.
func snap(result, angle float64) float64 {
	if math.Abs(result) < min(math.Abs(angle)*4e-16, 1e-9) {
		return 0
	}
	return result
}
