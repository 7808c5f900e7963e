package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/itchyny/gojq"
	"golang.org/x/net/html/charset"

	"toolchat/tools"
)

const (
	userAgent = "toolchat"
	maxReply  = 64 << 20 // of which only head and tail are kept
	maxJSON   = 8 << 20  // jq needs all of it in memory
	maxQuoted = 4 << 10  // of a reply that explains a failure
)

func (t *tool) send(request *http.Request, limit int) tools.Result {
	response, err := Client().Do(request)
	if err != nil {
		if cause, ok := errors.AsType[*url.Error](err); ok {
			err = cause.Err // the URL may hold a key
		}
		return tools.Failf("the request failed: %v", err)
	}
	defer response.Body.Close()
	body := decoded(response)
	if response.StatusCode >= http.StatusBadRequest {
		quoted, _ := io.ReadAll(io.LimitReader(body, maxQuoted+1)) // the status matters more than a broken body
		return failure("HTTP "+response.Status, string(quoted))
	}
	out := tools.NewBuffer(limit)
	if t.jq != nil {
		err = pick(request.Context(), t.jq, body, out)
	} else {
		err = download(out, body, maxReply)
	}
	switch {
	case err != nil:
		return failure(err.Error(), out.Text(min(maxQuoted, limit/2)))
	case out.Size() == 0 && t.jq == nil:
		return tools.OK("HTTP " + response.Status)
	}
	return tools.OK(out.String())
}

func failure(cause, reply string) tools.Result {
	return tools.Result{Message: strings.TrimSpace(cause + "\n" + tools.Shorten(reply, maxQuoted))}
}

// decoded reads the body as UTF-8, if the server says what it is in.
func decoded(response *http.Response) io.Reader {
	_, params, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if form, name := charset.Lookup(params["charset"]); form != nil && name != "utf-8" {
		return form.NewDecoder().Reader(response.Body)
	}
	return response.Body
}

func download(to io.Writer, body io.Reader, limit int64) error {
	size, err := io.Copy(to, io.LimitReader(body, limit+1))
	if err != nil {
		return fmt.Errorf("the reply broke off: %w", err)
	}
	if size > limit {
		return fmt.Errorf("the reply is larger than %d MiB; ask for less", limit>>20)
	}
	return nil
}

// compileJQ gives the program no loader, so it reads no variable, file or further input.
func compileJQ(program string) (*gojq.Code, error) {
	query, err := gojq.Parse(program)
	if err != nil {
		return nil, err
	}
	return gojq.Compile(query)
}

// pick writes what jq -rc would print for each JSON value in body.
func pick(ctx context.Context, code *gojq.Code, body io.Reader, out *tools.Buffer) error {
	var reply bytes.Buffer
	if err := download(&reply, body, maxJSON); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(reply.Bytes(), []byte("\uFEFF"))))
	decoder.UseNumber()
	for separator := ""; ; {
		var input any
		if err := decoder.Decode(&input); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("jq needs JSON, and the reply is not: %s", tools.Shorten(reply.String(), 500))
		}
		values := code.RunWithContext(ctx, input)
		for value, more := values.Next(); more; value, more = values.Next() {
			switch v := value.(type) {
			case error:
				if halt, ok := errors.AsType[*gojq.HaltError](v); ok && halt.Value() == nil {
					return nil
				}
				return fmt.Errorf("jq: %w", v)
			case string:
				fmt.Fprint(out, separator, v)
			default:
				text, _ := gojq.Marshal(v) // it can write whatever jq gives
				fmt.Fprint(out, separator, string(text))
			}
			if separator = "\n"; out.Size() > maxReply {
				return fmt.Errorf("jq gave more than %d MiB; pick less", maxReply>>20)
			}
		}
	}
}
