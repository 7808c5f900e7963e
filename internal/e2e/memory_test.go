//go:build linux && !race

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"toolchat/internal/expect"
)

func TestAGigabyteOfOutputTakesLittleMemory(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "[tools.flood]\ncommand = 'yes | head -c 1000000000; grep VmHWM /proc/$PPID/status'\neffect = 'read'")
	output, _ := d.run("call flood")
	expect.Holds(t, output, "bytes left out")
	var peak int
	_, err := fmt.Sscan(output[strings.LastIndex(output, ":")+1:], &peak)
	if t.Logf("%d kB at most", peak); err != nil || peak > 60_000 {
		t.Errorf("it took %d kB; %v", peak, err)
	}
}
