package builtin

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// readable turns a page into Markdown, or into bare words if that would cost too much.
func readable(ctx context.Context, page []byte, address string) string {
	document, err := html.Parse(bytes.NewReader(page))
	if err != nil || !affordable(document) {
		return words(page)
	}
	for node := range document.Descendants() {
		for i, attribute := range node.Attr {
			if attribute.Key == "src" && strings.HasPrefix(attribute.Val, "data:") {
				node.Attr[i].Val = "data:" // an inline image would crowd out the text
			}
		}
	}
	plugins := converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)))
	markdown, err := converter.NewConverter(plugins).ConvertNode(document, converter.WithContext(ctx), converter.WithDomain(address))
	if err != nil {
		return words(page)
	}
	return string(markdown)
}

// affordable reports whether the converter's work is bounded. It fills in a
// table's whole grid and indents again at each level, so a few bytes of spans
// or nesting could take gigabytes or minutes.
func affordable(document *html.Node) bool {
	const maxNesting = 24
	cells := 1e6
	var fits func(node *html.Node, nesting int) bool
	fits = func(node *html.Node, nesting int) bool {
		switch dom.NodeName(node) {
		case "table":
			cells -= gridSize(node)
			nesting++
		case "ul", "ol", "blockquote":
			nesting++
		}
		ok := nesting <= maxNesting && cells > 0
		for child := node.FirstChild; ok && child != nil; child = child.NextSibling {
			ok = fits(child, nesting)
		}
		return ok
	}
	return fits(document, 0)
}

// gridSize estimates a table's rows times its columns, as a float that cannot overflow.
func gridSize(table *html.Node) float64 {
	span := func(cell *html.Node, name string) float64 {
		n, _ := strconv.Atoi(dom.GetAttributeOr(cell, name, "")) // a bad one counts as 1
		return float64(max(n, 1))
	}
	var rows, width, widest, tallest, spanned float64
	for node := range table.Descendants() {
		switch dom.NodeName(node) {
		case "tr":
			rows, width = rows+1, 0
		case "td", "th":
			across, down := span(node, "colspan"), span(node, "rowspan")
			width += across
			widest, tallest, spanned = max(widest, width), max(tallest, down), spanned+across*down
		}
	}
	return (rows+tallest)*widest + spanned
}

func words(page []byte) string {
	var found []string
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for code := false; tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken && !code {
			found = append(found, strings.Fields(token.Data)...)
		}
		code = token.Type == html.StartTagToken && (token.Data == "script" || token.Data == "style")
	}
	return strings.Join(found, " ")
}
