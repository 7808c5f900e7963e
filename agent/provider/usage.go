package provider

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

const (
	bytesPerToken    = 4
	tokensPerMessage = 4
	tokensPerImage   = 1000
)

// EstimateTokens guesses from its length how many tokens a request takes.
func EstimateTokens(r *Request) int {
	size := len(r.System) + len(r.Schema)
	for _, tool := range r.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for _, m := range r.Messages {
		size += messageSize(m)
	}
	return size / bytesPerToken
}

func messageSize(m *tools.Message) int {
	size := len(m.Content) + bytesPerToken*(tokensPerMessage+tokensPerImage*len(m.Images))
	for _, call := range m.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size
}

// count notes a usage object of any wire. Counts are running totals, and may come apart.
func (d *draft) count(usage gjson.Result) {
	if !usage.IsObject() {
		return
	}
	get := func(key string) int { return max(0, int(usage.Get(key).Int())) }
	parts := 0
	for i, key := range [...]string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"} {
		d.inputs[i] = cmp.Or(get(key), d.inputs[i]) // Ollama's first count is a guess
		parts += d.inputs[i]
	}
	d.usage.Input = cmp.Or(get("prompt_tokens"), parts, d.usage.Input)
	d.usage.Output = max(d.usage.Output, get("completion_tokens"), get("output_tokens"))
	d.usage.Total = max(d.usage.Total, get("total_tokens"))
}

// settleUsage estimates what the server left out, and warns if it read only part of the prompt.
func (c *Client) settleUsage(request *Request, reply *Reply, draft *draft, cache *Cache) {
	u, estimate := &reply.Usage, EstimateTokens(request)
	if truncated(u.Input, estimate, draft.ollama || c.endpoint.isOllama()) && !cache.warned.Swap(true) {
		draft.watch(Delta{Warning: fmt.Sprintf("the server read only %d of about %d tokens, so the model missed part of the conversation; "+
			"raise its context size (for Ollama: OLLAMA_CONTEXT_LENGTH=%d ollama serve)", u.Input, estimate, 1<<bits.Len(uint(estimate*3/2)))})
	}
	output := (messageSize(reply.Message) + len(reply.Message.Reasoning)) / bytesPerToken
	if u.Total == 0 {
		u.Input, u.Output = cmp.Or(u.Input, estimate), cmp.Or(u.Output, output)
	} else if u.Input == 0 {
		u.Output = cmp.Or(u.Output, min(output, u.Total))
		u.Input = max(0, u.Total-u.Output)
	}
	u.Total = max(u.Total, u.Input+u.Output)
}

// truncated reports whether a server counted far fewer tokens than it was sent.
// Ollama also drops whole messages; of other servers only a count that just
// fills a usual context size is taken as a sign.
func truncated(read, estimate int, ollama bool) bool {
	const smallestContext = 2048
	if read == 0 || estimate < smallestContext {
		return false
	}
	size := 1 << bits.Len(uint(read*2/3)) // the nearest power of two
	if size >= smallestContext && max(read-size, size-read) <= size/128 {
		return estimate > read*5/4
	}
	return ollama && estimate > read*7/4
}
