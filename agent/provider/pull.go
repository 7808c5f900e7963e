package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"toolchat/tools"
)

// Progress is how far a download has come. Total is 0 while nothing is being fetched.
type Progress struct {
	Status    string `json:"status"`
	Completed int64  `json:"completed"`
	Total     int64  `json:"total"`
}

// Pull has the Ollama server download a model.
func (c *Catalog) Pull(ctx context.Context, model string, report func(Progress)) error {
	e, err := c.endpoint("ollama")
	if err != nil {
		return err
	}
	request, err := e.newRequest(ctx, e.base.JoinPath("../api/pull"), tools.JSON(map[string]string{"model": model}))
	if err != nil {
		return err
	}
	body, err := e.send(request)
	if f, isFault := errors.AsType[*fault](err); isFault {
		return fmt.Errorf("%w\nIf Ollama is not running, start it with: ollama serve", e.explain(f))
	} else if err != nil {
		return err
	}
	defer body.close()
	for lines := json.NewDecoder(body); ; {
		var line struct {
			Progress
			Error string `json:"error"`
		}
		switch err := lines.Decode(&line); {
		case err != nil:
			return cmp.Or(ctx.Err(), fmt.Errorf("the download broke off; pull again to go on with it: %w", err))
		case line.Error != "":
			return errors.New("ollama: " + oneLine(line.Error))
		case line.Status == "success":
			return nil
		}
		report(line.Progress)
	}
}
