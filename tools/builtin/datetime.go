package builtin

import (
	"context"
	"fmt"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"toolchat/tools"
)

type dateTimeArgs struct {
	Timezone string `json:"timezone,omitempty" jsonschema:"IANA name; default local"`
}

// DateTime tells the date, time, weekday and zone.
func DateTime() tools.Tool {
	return tools.Func("date_time", "Get the current date and time.", func(_ context.Context, a dateTimeArgs) (string, error) {
		now := time.Now()
		if a.Timezone != "" && a.Timezone != "local" {
			zone, err := time.LoadLocation(a.Timezone)
			if err != nil {
				return "", fmt.Errorf("unknown timezone %q; give a name such as Europe/Paris or UTC", tools.Shorten(a.Timezone, 100))
			}
			now = now.In(zone)
		}
		return now.Format("Monday 2006-01-02 15:04:05 MST (UTC-07:00)"), nil
	}, kind, tools.ReadOnly)
}
