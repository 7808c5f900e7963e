package arithmetic

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

const (
	maxBits = 1 << 16 // about 19,700 digits
	digits  = 15      // what a float64 is good for
)

var (
	errTooBig = errors.New("a number is too large or too small to work with; use logarithms")
	errZero   = errors.New("division by zero")
	errUnreal = errors.New("the result is not a real number")
)

// A number is a fraction. It is rough once floating point has had a hand in it.
type number struct {
	*big.Rat
	rough   bool
	percent bool // it was written with %
}

func whole(n int64) number { return number{Rat: big.NewRat(n, 1)} }

func parseNumber(text string) (number, error) {
	text = strings.ReplaceAll(text, "_", "")
	if _, exponent, ok := strings.Cut(text, "e"); ok && !strings.HasPrefix(text, "0x") {
		if n, err := strconv.Atoi(exponent); err != nil || n > maxBits || n < -maxBits {
			return number{}, errTooBig
		}
	}
	value, ok := new(big.Rat).SetString(text)
	if !ok {
		return number{}, fmt.Errorf("%.40q is not a number", text)
	}
	return number{Rat: value}, nil
}

func approximate(f float64) (number, error) {
	if math.IsNaN(f) {
		return number{}, errUnreal
	} else if math.IsInf(f, 0) {
		return number{}, errTooBig
	}
	return number{Rat: new(big.Rat).SetFloat64(f), rough: true}, nil
}

// float refuses a number that a float64 would turn into zero or infinity.
func (n number) float() (float64, error) {
	f, _ := n.Float64()
	if math.IsInf(f, 0) || n.Sign() != 0 && math.Abs(f) < 0x1p-1022 {
		return 0, errTooBig
	}
	return f, nil
}

func (n number) bits() int { return max(n.Num().BitLen(), n.Denom().BitLen()) }

// text gives the digits that a float64 is good for.
func (n number) text() string {
	return new(big.Float).SetPrec(128).SetRat(n.Rat).Text('g', digits)
}

// settled drops the noise past a rough number's good digits, so that
// floor(log(1000, 10)) is 3.
func (n number) settled() number {
	if n.rough {
		n.Rat, _ = new(big.Rat).SetString(n.text())
	}
	return n
}

// String is exact if the digits end soon, and otherwise rounds, but never the
// whole part of an exact number.
func (n number) String() string {
	if n.rough {
		return n.text()
	}
	if places, ends := n.FloatPrec(); ends && places <= 60 {
		return n.FloatString(places)
	}
	if length := len(new(big.Int).Abs(floor(n.Rat).Num()).String()); length > digits-6 {
		return n.FloatString(6)
	}
	return n.text()
}

func floor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

func operate(a number, operator string, b number) (number, error) {
	result := number{Rat: new(big.Rat), rough: a.rough || b.rough}
	switch operator {
	case "^":
		return power(a, b)
	case "*", "x", "of":
		result.Mul(a.Rat, b.Rat)
	case "+":
		result.Add(a.Rat, b.Rat)
	case "-":
		result.Sub(a.Rat, b.Rat)
	default:
		if b.Sign() == 0 {
			return result, errZero
		}
		if result.Quo(a.Rat, b.Rat); operator != "/" {
			result.Rat = floor(result.settled().Rat)
		}
		if operator == "%" || operator == "mod" { // it takes the divisor's sign, as in mathematics
			if result.rough && result.bits() > 40 {
				return result, errTooBig // the remainder would be noise
			}
			result.Sub(a.Rat, result.Mul(result.Rat, b.Rat))
		}
	}
	return result, nil
}

func power(base, exponent number) (number, error) {
	if base.Sign() == 0 && exponent.Sign() < 0 {
		return number{}, errZero
	}
	count := new(big.Int).Abs(exponent.Num())
	size := new(big.Int).Mul(count, big.NewInt(int64(base.bits()-1)))
	if exponent.IsInt() && size.Cmp(big.NewInt(maxBits)) <= 0 {
		top, bottom := new(big.Int).Exp(base.Num(), count, nil), new(big.Int).Exp(base.Denom(), count, nil)
		if exponent.Sign() < 0 {
			top, bottom = bottom, top
		}
		if exact := (number{Rat: new(big.Rat).SetFrac(top, bottom), rough: base.rough || exponent.rough}); exact.bits() <= maxBits/2 || base.IsInt() {
			return exact, nil
		}
	}
	x, errBase := base.float()
	y, errExponent := exponent.float()
	if errBase != nil || errExponent != nil {
		return number{}, errTooBig
	}
	if x < 0 && exponent.Denom().Bit(0) == 0 {
		return number{}, errUnreal
	}
	result := math.Pow(math.Abs(x), y)
	// Rounding a base near 1, as in compound interest, would be multiplied by the exponent.
	if gap, _ := new(big.Rat).Sub(new(big.Rat).Abs(base.Rat), big.NewRat(1, 1)).Float64(); math.Abs(gap) < 0.5 {
		result = math.Exp(y * math.Log1p(gap))
	}
	if result < 0x1p-1022 && x != 0 {
		return number{}, errTooBig
	}
	if x < 0 && count.Bit(0) == 1 {
		result = -result
	}
	return approximate(result)
}
