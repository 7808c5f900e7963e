package provider

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"toolchat/internal/expect"
)

func TestKeysAndHeadersAreSentButNeverShown(t *testing.T) {
	t.Setenv("WORK_KEY", testKey+"\n")
	t.Setenv("TEAM", "team-private")
	for api, header := range map[string]string{"chat": "Authorization:[Bearer ", "responses": "Authorization:[Bearer ", "anthropic": "X-Api-Key:["} {
		s := serve(t, respond(401, testKey+" team-private url-private"))
		c := s.client(t, Config{API: api, BaseURL: s.URL + "/v1/?api_key=url-private", APIKeyEnv: "WORK_KEY", Headers: map[string]string{"x-team": "${TEAM}"}})
		expect.Equal(t, c.LastRequest(), "")
		holds(t, failure(t, c).Error(), "check the key in WORK_KEY", "!private", "!"+testKey)
		holds(t, fmt.Sprint(s.last().Header), header+testKey+"]", "X-Team:[team-private]")
		expect.Equal(t, s.last().RequestURI, "/v1/"+wires[api].path+"?api_key=url-private")
		expect.Equal(t, s.last().Header.Get("Anthropic-Version") != "", api == "anthropic")
		holds(t, c.LastRequest(), "POST "+s.URL, s.last().body, "!private", "!"+testKey)
	}
}

func TestSettingsThatCannotWork(t *testing.T) {
	const base = "http://model.invalid"
	for want, config := range map[string]Config{
		"set ANTHROPIC_API_KEY": {Name: "anthropic"},
		"must look like":        {BaseURL: "model.invalid:8080"},
		"NOT_SET_URL":           {BaseURL: "${NOT_SET_URL}"},
		"NOT_SET_TEAM":          {BaseURL: base, Headers: map[string]string{"X-Team": "${NOT_SET_TEAM}"}},
		`unknown api "soap"`:    {BaseURL: base, API: "soap"},
	} {
		_, err := New(config, "m")
		holds(t, fmt.Sprint(err), want)
	}
	c := serve(t, hello).client(t, Config{Headers: map[string]string{"X-Team": "a\nb"}})
	holds(t, failure(t, c).Error(), "a character that HTTP forbids")
}

func TestKeyCommandRunsOnce(t *testing.T) {
	s, dir := serve(t, hello), t.TempDir()
	var told []string
	catalog := &Catalog{
		Configs: []Config{{Name: "work", BaseURL: s.URL, Dir: dir, APIKeyCommand: `echo ran >>log; echo ` + testKey + `; echo notes`}},
		OnKey:   func(key string) { told = append(told, key) },
	}
	var group sync.WaitGroup
	for _, name := range []string{"work/a", "work/b", "work/b"} {
		c, err := catalog.Open(t.Context(), name)
		must(t, err)
		group.Go(func() {
			_, err := c.Generate(t.Context(), ask(), nil)
			expect.Equal(t, err, nil)
		})
	}
	group.Wait()
	log, err := os.ReadFile(filepath.Join(dir, "log"))
	must(t, err)
	expect.Equal(t, string(log), "ran\n")
	expect.Equal(t, fmt.Sprint(told), "["+testKey+"]")
	expect.Equal(t, s.last().Header.Get("Authorization"), "Bearer "+testKey)
}

func TestKeyCommandThatFails(t *testing.T) {
	for line, want := range map[string]string{
		"true": "printed nothing",
		"echo " + testKey + "; echo locked " + testKey + " >&2; exit 3": "exited with 3: locked ***",
	} {
		s := serve(t, hello)
		holds(t, failure(t, s.client(t, Config{APIKeyCommand: line})).Error(), "api_key_command", want)
		expect.Equal(t, len(s.requests()), 0)
	}
}

func TestKeyStaysWithItsHost(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-openai")
	t.Setenv("WORK_KEY", "sk-work")
	s, other := serve(t, greet), serve(t, greet)
	for name, test := range map[string]struct {
		configs   []Config
		url, want string
	}{
		"a preset pointed elsewhere":     {configs: []Config{{Name: "openai", BaseURL: s.URL}}},
		"the same, naming the key":       {configs: []Config{{Name: "openai", BaseURL: s.URL, APIKeyEnv: "OPENAI_API_KEY"}}, want: "Bearer sk-openai"},
		"a later layer's URL":            {configs: []Config{{Name: "openai", BaseURL: other.URL, APIKeyEnv: "WORK_KEY"}, {Name: "openai", BaseURL: s.URL}}},
		"the variables as a pair":        {url: s.URL, want: "Bearer sk-openai"},
		"the variable over a file's URL": {configs: []Config{{Name: "openai", BaseURL: other.URL, APIKeyEnv: "WORK_KEY"}}, url: s.URL, want: "Bearer sk-openai"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("OPENAI_BASE_URL", test.url)
			c, err := (&Catalog{Configs: test.configs}).Open(t.Context(), "openai/m")
			must(t, err)
			generate(t, c, ask())
			expect.Equal(t, s.last().Header.Get("Authorization"), test.want)
			expect.Equal(t, s.last().URL.Path, "/chat/completions")
		})
	}
	expect.Equal(t, len(other.requests()), 0)
}
