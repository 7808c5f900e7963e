package arithmetic

import (
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for expression, want := range map[string]string{
		"7/2": "3.5", "0.1+0.2": "0.3", "1/3": "0.333333333333333", "1/3*3": "1", "2 + 3 * 4 =": "14", "10-4-3": "3",
		"-2^2": "-4", "(-2)**2": "4", "2^3^2": "512", "2^-2": "0.25", "--3": "3", "0^0": "1", "010": "10", "0xFF + 1_000": "1255",
		"9223372036854775807 + 1": "9223372036854775808", "2**100": "1267650600228229401496703205376",
		"123456789012345678901234567890 * 10": "1234567890123456789012345678900", "1e20/3": "33333333333333333333.333333",
		"25!": "15511210043330985984000000", "1.5e-3": "0.0015", "(-1)^(10^30+1)": "-1", "1e-400*3": "3e-400",
		"17 % 5": "2", "-7 mod 3": "2", "7 % -3": "-2", "5.5%2": "1.5", "7//2": "3", "-7//2": "-4",
		"15% of 80": "12", "80 * 15%": "12", "50% - 10%": "0.4", "3 × 4 ÷ 2 − 1": "5", "3 x 4": "12", "3(4+5)": "27", "5²": "25",
		"sqrt(2)": "1.4142135623731", "sqrt(2)^2": "2", "√16": "4", "sqrt(10^40)": "100000000000000000000",
		"27^(1/3)": "3", "(-8)^(1/3)": "-2", "2PI": "6.28318530717959", "Math.pow(2, 10)": "1024", "pi - 3.14159": "2.65358979323846e-06",
		"round(2.5)": "3", "round(-2.5)": "-3", "round(2.675, 2)": "2.68", "round(1234, -2)": "1200", "round(pi, 4)": "3.1416",
		"floor(-1.5)": "-2", "ceil(1.2)": "2", "trunc(-1.7)": "-1", "abs(-3)": "3", "gcd(12, 18)": "6",
		"max(1, 5, 3)": "5", "min([4, 2])": "2", "mean(1, 2)": "1.5", "sum((1+2)*3, 1)": "10",
		"ln(e)": "1", "log10(1000)": "3", "floor(log(1000, 10))": "3", "log2(2^5000)": "5000", "exp(0)": "1",
		"sin(pi)": "0", "sin(30°)": "0.5", "cos(pi/2)": "0", "(1 + 1/10^9)^(10^9)": "2.7182818270999",
		"1000 * 1.05^10": "1628.89462677744140625",
	} {
		if got, err := Evaluate(t.Context(), expression); got != want || err != nil {
			t.Errorf("%s = %q, %v; want %s", expression, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for expression, want := range map[string]string{
		"1/0": "division by zero", "5 % 0": "division by zero", "0^-1": "division by zero", "log(5, 1)": "division by zero",
		"9^9^9": "too large", "1e999999999": "too large", "0.5^99999999": "too small", "99999!": "too large", "round(1, 10^9)": "too large",
		"sqrt(-1)": "not a real", "(-4)^0.5": "not a real", "ln(0)": "not a real", "tan(pi/2)": "not a real", "2.5!": "whole number",
		"": "ends too soon", "(1+2": "ends too soon", "1 2": `"2"`, "1,000+1": "no commas", "sqrt(1,000)": "2 arguments",
		"80 + 10%": "ambiguous", `env("HOME")`: `unexpected "env"`, "1.2.3": "unexpected",
		strings.Repeat("(", maxLength): "ends too soon", strings.Repeat("1", maxLength+1): "in parts",
	} {
		if got, err := Evaluate(t.Context(), expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s = %.40q, %v; want an error with %q", expression, got, err, want)
		}
	}
}
