package session

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"toolchat/agent/event"
	"toolchat/tools"
)

// Stats sums up every stored session, and the calls made outside one.
type Stats struct {
	Sessions int          `json:"sessions"`
	Tools    []ToolStats  `json:"tools"`  // most called first
	Models   []ModelStats `json:"models"` // most tokens first
}

// ToolStats counts one tool's calls. The durations are of those that ran.
type ToolStats struct {
	Tool     string  `json:"tool"`
	Calls    int     `json:"calls"`
	Failures int     `json:"failures"` // refused calls included
	Refused  int     `json:"refused"`
	TotalMS  float64 `json:"total_ms"`
	MedianMS float64 `json:"median_ms"`
	MaxMS    float64 `json:"max_ms"`
}

// ModelStats counts one model's requests and tokens.
type ModelStats struct {
	Model    string `json:"model"`
	Requests int    `json:"requests"`
	tools.Usage
}

// Stats reads every log, but for those that this version can't open.
func (s Store) Stats() (Stats, error) {
	ids, err := s.ids()
	if err != nil {
		return Stats{}, err
	}
	calls, err := os.ReadFile(s.callsPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Stats{}, err
	}
	count := tally{tools: map[string]ToolStats{}, durations: map[string][]float64{}, models: map[string]ModelStats{}}
	count.lines(calls, 0)
	var sessions atomic.Int64
	inParallel(len(ids), func(i int) {
		if found, err := load(s.path(ids[i])); err == nil && found.size > 0 {
			sessions.Add(1)
			count.lines(found.body, found.first.Copied)
		}
	})
	return Stats{int(sessions.Load()), count.byTool(), count.byModel()}, nil
}

type tally struct {
	mu        sync.Mutex
	tools     map[string]ToolStats
	durations map[string][]float64
	models    map[string]ModelStats
}

// lines counts events, but for the first few, which a fork copied.
func (t *tally) lines(body []byte, copied int) {
	for line := range bytes.Lines(body) {
		if copied--; copied >= 0 {
			continue
		}
		switch e, _ := decode(line); e := e.(type) {
		case *event.ToolEnd:
			t.call(e)
		case *event.Message:
			if e.Message.Role == tools.RoleAssistant {
				t.request(e.Model, e.Usage)
			}
		case *event.Spend:
			t.request(e.Model, e.Usage)
		}
	}
}

func (t *tally) call(end *event.ToolEnd) {
	t.mu.Lock()
	defer t.mu.Unlock()
	tool := t.tools[end.Tool]
	tool.Tool = end.Tool
	if tool.Calls++; !end.OK {
		tool.Failures++
	}
	if end.Refused {
		tool.Refused++
	} else {
		t.durations[end.Tool] = append(t.durations[end.Tool], end.DurationMS)
	}
	t.tools[end.Tool] = tool
}

func (t *tally) request(name string, usage tools.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	model := t.models[name]
	t.models[name] = ModelStats{name, model.Requests + 1, model.Add(usage)}
}

func (t *tally) byTool() []ToolStats {
	round := func(ms float64) float64 { return math.Round(ms*1000) / 1000 }
	list := []ToolStats{}
	for name, tool := range t.tools {
		if took := t.durations[name]; len(took) > 0 {
			slices.Sort(took)
			for _, ms := range took {
				tool.TotalMS += ms
			}
			n := len(took)
			tool.TotalMS, tool.MedianMS, tool.MaxMS = round(tool.TotalMS), round((took[(n-1)/2]+took[n/2])/2), took[n-1]
		}
		list = append(list, tool)
	}
	slices.SortFunc(list, func(a, b ToolStats) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Tool, b.Tool)) })
	return list
}

func (t *tally) byModel() []ModelStats {
	list := slices.AppendSeq([]ModelStats{}, maps.Values(t.models))
	slices.SortFunc(list, func(a, b ModelStats) int { return cmp.Or(b.Total-a.Total, cmp.Compare(a.Model, b.Model)) })
	return list
}
