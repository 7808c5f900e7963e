package load

import (
	"strings"
	"testing"
)

func TestSecretNames(t *testing.T) {
	for names, want := range map[string]bool{
		"APIKEY gh_token PGPASSWORD AUTHORIZATION AUTHOR_TOKEN GITLAB_PAT": true,
		"GIT_AUTHOR_NAME SSH_AUTH_SOCK KEYBOARD PATH PWD":                  false,
	} {
		for name := range strings.FieldsSeq(names) {
			if secretName(name) != want {
				t.Errorf("%s is taken for a secret: %v", name, !want)
			}
		}
	}
}
