package config

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"time"
)

func toNumber(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// toDuration reads "30s", or a number of seconds. It gives 0 for anything else.
func toDuration(value any) time.Duration {
	text, _ := value.(string)
	if seconds, ok := toNumber(value); ok {
		text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	duration, _ := time.ParseDuration(text)
	return duration
}

func toJSON(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(datesAsWritten(value))
	return bytes.TrimSpace(out.Bytes()), err
}

// datesAsWritten keeps 2025-12-31 from gaining a time and a zone.
func datesAsWritten(value any) any {
	switch v := value.(type) {
	case time.Time:
		// The TOML library marks the shorter forms by the name of their zone.
		layouts := map[string]string{"date-local": time.DateOnly, "time-local": time.TimeOnly, "datetime-local": "2006-01-02T15:04:05"}
		if layout, ok := layouts[v.Location().String()]; ok {
			return v.Format(layout)
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = datesAsWritten(item)
		}
		return items
	case map[string]any:
		table := make(map[string]any, len(v))
		for name, item := range v {
			table[name] = datesAsWritten(item)
		}
		return table
	}
	return value
}
