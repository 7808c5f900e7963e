package host

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"toolchat/config"
	"toolchat/tools"
)

// MaxInput is the most bytes of piped input and attachments in one message.
const MaxInput = 16 << 20

// A Draft is a message from the user that is being put together.
type Draft struct {
	Text   string
	Images []tools.Image
	// Warnings say what could not be taken as it was.
	Warnings []string

	size int
}

// Message is the draft as it stands, or nil if it is empty.
func (d *Draft) Message() *tools.Message {
	if strings.TrimSpace(d.Text) == "" && len(d.Images) == 0 {
		return nil
	}
	return &tools.Message{Role: tools.RoleUser, Content: strings.ToValidUTF8(d.Text, "\uFFFD"), Images: d.Images}
}

// AddFile attaches a text file or an image.
func (d *Draft) AddFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := d.read(path, file)
	if text != nil {
		d.add(fmt.Sprintf("<file name=%q>\n%s\n</file>", path, strings.TrimSuffix(*text, "\n")))
	}
	return err
}

// AddInput adds piped text, or attaches a piped image.
func (d *Draft) AddInput(input io.Reader) error {
	text, err := d.read("the piped input", input)
	if text != nil && strings.TrimSpace(*text) != "" {
		d.add(*text)
	}
	return err
}

func (d *Draft) add(text string) {
	if d.Text != "" {
		d.Text += "\n\n"
	}
	d.Text += text
}

// read returns the text of source, or nil once it has attached it as an image.
func (d *Draft) read(name string, source io.Reader) (*string, error) {
	content, err := io.ReadAll(io.LimitReader(source, int64(MaxInput-d.size+1)))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if d.size += len(content); d.size > MaxInput {
		return nil, fmt.Errorf("%s takes the message past the limit of %d MiB; send less, or let the model read the file with a tool", name, MaxInput>>20)
	}
	kind := http.DetectContentType(content)
	if slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		d.Images = append(d.Images, tools.Image{MediaType: kind, Data: content})
		return nil, nil
	}
	text := config.Text(content)
	// A log may hold a stray NUL after a crash; a binary file has them from the start.
	if strings.ContainsRune(text[:min(len(text), 1024)], 0) || kind == "application/pdf" {
		return nil, fmt.Errorf("%s is not UTF-8 text or a PNG, JPEG, GIF or WebP image (it looks like %s); convert it first", name, kind)
	}
	if !utf8.ValidString(text) {
		d.Warnings = append(d.Warnings, name+" is not valid UTF-8, so some characters were replaced; convert it first, as with iconv -f latin1")
	}
	return &text, nil
}

// Args reads name=value words as a tool's arguments. A name that is repeated
// gives an array. The gate then reads each text as its parameter's type.
func Args(tool *tools.Entry, words []string) (tools.Args, error) {
	values := map[string][]string{}
	for _, word := range words {
		name, value, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("%q is not name=value; %s", tools.Shorten(word, 60), Usage(tool))
		}
		if !utf8.ValidString(value) {
			return nil, fmt.Errorf("the value of %s is not valid UTF-8; convert it first", name)
		}
		values[name] = append(values[name], value)
	}
	args, params := tools.Args{}, tool.Params()
	for name, list := range values {
		isArray := slices.ContainsFunc(params, func(p tools.Param) bool { return p.Name == name && p.Type == tools.TypeArray })
		if len(list) > 1 || isArray && (!strings.HasPrefix(list[0], "[") || !json.Valid([]byte(list[0]))) {
			args[name] = tools.JSON(list)
		} else {
			args[name] = tools.JSON(list[0])
		}
	}
	return args, nil
}

// Usage says which arguments a tool takes.
func Usage(tool *tools.Entry) string {
	var words []string
	for _, p := range tool.Params() {
		if word := p.Name + "=…"; p.Required() {
			words = append(words, word)
		} else {
			words = append(words, "["+word+"]")
		}
	}
	if words == nil {
		return tool.Alias + " takes no arguments"
	}
	return tool.Alias + " takes " + strings.Join(words, " ")
}
