package tools

import (
	"net/mail"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"
)

type format struct {
	want  string
	valid func(string) bool
}

// formats are the values of "format" that are checked. A schema from elsewhere
// may name others, which pass.
var formats = map[string]format{
	"date":      {"a date such as 2025-12-31", isTime(time.DateOnly)},
	"time":      {"a time such as 14:30", isTime("15:04", time.TimeOnly, "15:04:05Z07:00")},
	"date-time": {"a date and time such as 2025-12-31T14:30:00Z", isTime(time.RFC3339)},
	"email":     {"an email address such as name@example.com", isEmail},
	"uri":       {"a URL such as https://example.com/page", isURI},
	"uuid":      {"a UUID", func(s string) bool { return len(s) == 36 && uuid.Validate(s) == nil }},
	"ipv4":      {"an IPv4 address", func(s string) bool { a, _ := netip.ParseAddr(s); return a.Is4() }},
	"ipv6":      {"an IPv6 address", func(s string) bool { a, _ := netip.ParseAddr(s); return a.Is6() }},
}

func validFormat(name, text string) bool {
	format, known := formats[name]
	return !known || format.valid(text)
}

func isTime(layouts ...string) func(string) bool {
	return func(text string) bool {
		for _, layout := range layouts {
			if _, err := time.Parse(layout, text); err == nil {
				return true
			}
		}
		return false
	}
}

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text && strings.Contains(text[strings.LastIndex(text, "@"):], ".")
}

func isURI(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.IsAbs()
}
