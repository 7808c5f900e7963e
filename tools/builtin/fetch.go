package builtin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"toolchat/tools"
	"toolchat/tools/web"
)

const maxDownload = 4 << 20

type fetchArgs struct {
	URL string `json:"url"`
}

// FetchURL gets a web page as Markdown. It asks first, since a URL can carry data out.
func FetchURL() tools.Tool {
	return tools.PlanFunc("fetch_url", "Get an http(s) URL as text.", func(_ context.Context, a fetchArgs) (tools.Plan, error) {
		target, err := url.Parse(strings.TrimSpace(a.URL))
		if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
			return tools.Plan{}, fmt.Errorf("%q is not an http or https URL, such as https://example.com/page", tools.Shorten(a.URL, 200))
		}
		return tools.Plan{
			Preview: tools.Preview{Text: "GET " + target.String()},
			Covers:  strings.ToLower(target.Host),
			Run:     func(ctx context.Context) tools.Result { return fetch(ctx, target) },
		}, nil
	}, kind)
}

func fetch(ctx context.Context, target *url.URL) tools.Result {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return tools.Fail(err)
	}
	request.Header.Set("User-Agent", "toolchat")
	client := web.Client()
	follow := client.CheckRedirect
	var elsewhere *url.URL
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if !web.SameHost(via[len(via)-1].URL, next.URL) {
			elsewhere = next.URL
			return http.ErrUseLastResponse
		}
		return follow(next, via)
	}
	response, err := client.Do(request)
	if err != nil {
		return tools.Fail(err)
	}
	defer response.Body.Close()
	if elsewhere != nil {
		return tools.Failf("redirected to %s, which this call's approval does not cover; fetch that URL to go on", elsewhere)
	}
	text, err := readPage(ctx, response)
	switch {
	case response.StatusCode >= http.StatusBadRequest:
		return tools.Failf("HTTP %s\n%s", response.Status, tools.Shorten(text, 2000))
	case err != nil:
		return tools.Fail(err)
	}
	return tools.OK(text)
}

func readPage(ctx context.Context, response *http.Response) (string, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	if err != nil {
		return "", fmt.Errorf("the download broke off: %w", err)
	}
	note := ""
	if len(body) > maxDownload {
		body, note = body[:cutBefore(body, maxDownload)], fmt.Sprintf("\n[The download was stopped at %d MiB.]", maxDownload>>20)
	}
	declared := response.Header.Get("Content-Type")
	// The library guesses from the first kilobyte, which is often all ASCII.
	if form, _, certain := charset.DetermineEncoding(body, declared); certain || !utf8.Valid(body) {
		if body, err = form.NewDecoder().Bytes(body); err != nil {
			return "", err
		}
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	sniffed := http.DetectContentType(body)
	media, _, _ := mime.ParseMediaType(cmp.Or(declared, sniffed))
	switch {
	case isBinary(body) || sniffed == "application/pdf":
		return "", fmt.Errorf("the answer is binary (%s), and only text can be read", media)
	case media != "text/html" && media != "application/xhtml+xml":
		return string(body) + note, nil
	}
	return readable(ctx, body, response.Request.URL.String()) + note, nil
}
