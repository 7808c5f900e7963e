package provider

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"toolchat/tools"
)

// A block is a piece of reasoning state whose text arrives bit by bit.
type block struct {
	fields  object
	textKey string
	text    strings.Builder
}

// add lays a piece over the block, and returns the text in it.
func (b *block) add(piece gjson.Result) (text string) {
	for key, value := range piece.ForEach {
		switch {
		case value.Type == gjson.String && (key.Str == "text" || key.Str == "summary" || key.Str == "thinking"):
			b.textKey, text = strings.Clone(key.Str), value.Str
			b.text.WriteString(text)
		case b.fields[key.Str] == nil || value.String() != "":
			if raw := json.RawMessage(value.Raw); json.Valid(raw) {
				b.fields[strings.Clone(key.Str)] = raw
			}
		}
	}
	return text
}

func (b *block) object() object {
	if b.textKey != "" {
		b.fields[b.textKey] = tools.JSON(b.text.String())
	}
	return b.fields
}

// continuedBy reports whether piece is more of the same. A signature ends a block.
func (b *block) continuedBy(piece gjson.Result) bool {
	for _, key := range []string{"type", "index", "id"} {
		if mine, its := tools.Text(b.fields[key]), piece.Get(key).String(); its != "" && mine != "" && mine != "null" && mine != its {
			return false
		}
	}
	signed := len(b.fields["signature"]) > len("null")
	return b.fields["data"] == nil && (!signed || piece.Get("index").Exists())
}

// A blockList joins pieces into the blocks that a whole reply would have held.
type blockList []*block

// add returns the text in the pieces.
func (l *blockList) add(pieces gjson.Result) (text string) {
	for _, piece := range pieces.Array() {
		if !piece.IsObject() {
			continue
		}
		if len(*l) == 0 || !(*l)[len(*l)-1].continuedBy(piece) {
			*l = append(*l, &block{fields: object{}})
		}
		text += (*l)[len(*l)-1].add(piece)
	}
	return text
}

func (l blockList) objects() (all []object) {
	for _, b := range l {
		all = append(all, b.object())
	}
	return all
}
