package provider

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// A responsesDecoder may hear of an item three times: in deltas, when it is
// done, and in the final response. Servers leave out any of them.
type responsesDecoder struct {
	*draft
	items map[string]*outputItem // by id and by index
	order []*outputItem
}

// The kinds of item that are read.
const (
	messageItem   = "message"
	reasoningItem = "reasoning"
	callItem      = "function_call"
)

type outputItem struct {
	slot
	kind, id, index string
	call            *part
	streamed        bool // its text or reasoning is in the draft
}

func (r *responsesDecoder) event(data gjson.Result) error {
	var kind, id, index string
	var delta gjson.Result
	for key, value := range data.ForEach {
		switch key.Str {
		case "type":
			kind = value.Str
		case "item_id":
			id = value.Str
		case "output_index":
			index = value.Raw
		case "delta":
			delta = value
		}
	}
	switch openai.ResponseStreamEventType(kind) {
	case openai.ResponseStreamEventOutputTextDelta:
		r.text(r.item(messageItem, id, index), delta.Str)
	case openai.ResponseStreamEventOutputTextDone:
		r.fullText(r.item(messageItem, id, index), data.Get("text").Str)
	case openai.ResponseStreamEventReasoningSummaryTextDelta, openai.ResponseStreamEventReasoningTextDelta:
		r.item(reasoningItem, id, index).streamed = true
		r.think(delta.Str)
	case openai.ResponseStreamEventReasoningSummaryPartAdded:
		if r.reasoning.Len() > 0 {
			r.think("\n\n")
		}
	case openai.ResponseStreamEventRefusalDelta:
		r.item(messageItem, id, index).streamed = true
		r.refuse(delta.Str)
	case openai.ResponseStreamEventFunctionArgumentsDelta:
		r.calls.extend(r.call(r.item(callItem, id, index)), fragment{arguments: argumentText(delta)})
	case openai.ResponseStreamEventFunctionArgumentsDone:
		r.restate(r.item(callItem, id, index), data)
	case openai.ResponseStreamEventOutputItemAdded, openai.ResponseStreamEventOutputItemDone:
		item := data.Get("item")
		id = cmp.Or(item.Get("id").Str, item.Get("call_id").Str)
		r.update(r.item(item.Get("type").Str, id, index), item, kind == string(openai.ResponseStreamEventOutputItemDone))
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete, openai.ResponseStreamEventFailed:
		return r.end(data.Get("response"), strings.TrimPrefix(kind, "response."))
	case "response.done": // some gateways
		return r.end(data.Get("response"), "")
	case openai.ResponseStreamEventError, "response.error":
		return serverFault(0, data.Raw)
	case "":
		if data.Get("output").IsArray() {
			return r.end(data, data.Get("status").Str)
		} else if isError(data) {
			return serverFault(0, data.Raw)
		}
	}
	return nil
}

// item finds or starts an item. Some gateways give it another id in each event,
// others give every item one index, and others give two calls one id.
func (r *responsesDecoder) item(kind, id, index string) *outputItem {
	if it := r.items[id]; it != nil && id != "" && it.kind == kind && (kind != callItem || index == "" || it.index == "" || it.index == index) {
		return it
	}
	it := r.items["#"+index]
	if id+index == "" && len(r.order) > 0 {
		it = r.order[len(r.order)-1]
	}
	if it == nil || it.kind != kind || id != "" && it.id != "" && id != it.id && (index == "" || it.call != nil && it.call.closed() && it.streamed) {
		it = r.begin(kind, id)
		r.items["#"+index], it.index = it, strings.Clone(index)
	}
	return it
}

func (r *responsesDecoder) begin(kind, id string) *outputItem {
	it := &outputItem{kind: strings.Clone(kind), id: strings.Clone(id)}
	r.order, r.items[it.id] = append(r.order, it), it
	r.size += len(id) + itemCost
	return it
}

func (r *responsesDecoder) text(it *outputItem, text string) {
	if !it.streamed && text != "" && r.draft.text.Len() > 0 {
		text = "\n\n" + text
	}
	it.streamed, it.Text = it.streamed || text != "", it.Text+len(text)
	r.tags.write(text)
}

// fullText takes what the deltas left out of an item's text.
func (r *responsesDecoder) fullText(it *outputItem, text string) {
	if !it.streamed || it.Text < len(text) && strings.HasSuffix(r.draft.text.String(), text[:it.Text]) {
		r.text(it, text[min(it.Text, len(text)):])
	}
}

func (r *responsesDecoder) call(it *outputItem) *part {
	if it.call == nil {
		it.Call, it.call = true, r.calls.begin(string(tools.JSON(len(r.calls.parts))))
	}
	return it.call
}

// restate takes what an event says of a call as a whole.
func (r *responsesDecoder) restate(it *outputItem, call gjson.Result) {
	p := r.call(it)
	p.id, p.name = cmp.Or(p.id, call.Get("call_id").Str), cmp.Or(call.Get("name").Str, p.name)
	r.calls.replace(p, argumentText(call.Get("arguments")))
}

func (r *responsesDecoder) update(it *outputItem, item gjson.Result, done bool) {
	switch {
	case it.kind == callItem:
		r.restate(it, item)
		it.streamed = done
	case !done:
	case it.kind == messageItem:
		it.Phase = item.Get("phase").Str
		var text strings.Builder
		for _, part := range item.Get("content").Array() {
			if text.WriteString(cmp.Or(part.Str, part.Get("text").Str)); !it.streamed {
				r.refuse(part.Get("refusal").Str)
			}
		}
		r.fullText(it, text.String())
	case it.kind == reasoningItem:
		if !it.streamed {
			for _, part := range append(item.Get("summary").Array(), item.Get("content").Array()...) {
				r.think(part.Get("text").Str)
				it.streamed = true
			}
		}
		if kept := keepReasoning(item); kept != nil {
			r.size += len(kept) - len(it.Reasoning)
			it.Reasoning = kept
		}
	}
}

// keepReasoning returns a reasoning item as input, or nil if it is only an id, which names nothing stored.
func keepReasoning(item gjson.Result) json.RawMessage {
	kept := object{"summary": json.RawMessage("[]")}
	for _, key := range []string{"type", "id", "summary", "content", "encrypted_content"} {
		if value := item.Get(key); present(value) && json.Valid([]byte(value.Raw)) {
			kept[key] = json.RawMessage(value.Raw)
		}
	}
	if kept["content"] == nil && kept["encrypted_content"] == nil {
		return nil
	}
	return tools.JSON(kept)
}

func (r *responsesDecoder) end(response gjson.Result, status string) error {
	if problem := response.Get("error"); isProblem(problem) {
		return serverFault(0, problem.Raw)
	}
	unmatched := slices.Clone(r.order)
	for _, item := range response.Get("output").ForEach {
		if at := match(unmatched, item); at >= 0 {
			r.update(unmatched[at], item, true)
			unmatched = slices.Delete(unmatched, at, at+1)
		} else {
			r.update(r.begin(item.Get("type").Str, ""), item, true)
		}
	}
	r.count(response.Get("usage"))
	r.ended = true
	if status == "queued" || status == "in_progress" {
		return nil
	}
	return r.finish(cmp.Or(response.Get("incomplete_details.reason").Str, response.Get("status").Str, status, "completed"), "")
}

// match finds an item of the final response among those streamed, which may have had other ids, or none.
func match(streamed []*outputItem, item gjson.Result) int {
	kind, id, callID := item.Get("type").Str, item.Get("id").Str, item.Get("call_id").Str
	at := slices.IndexFunc(streamed, func(it *outputItem) bool {
		return it.kind == kind && (id != "" && it.id == id || callID != "" && it.call != nil && it.call.id == callID)
	})
	if at >= 0 {
		return at
	}
	return slices.IndexFunc(streamed, func(it *outputItem) bool { return it.kind == kind })
}

func (r *responsesDecoder) state() json.RawMessage {
	var l layout
	for _, it := range r.order {
		l = append(l, it.slot)
	}
	return l.state()
}
