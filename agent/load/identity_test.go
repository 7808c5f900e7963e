package load

import "testing"

func TestDefaultRole(t *testing.T) {
	for group, want := range map[string]string{"admin": "admin", "Site-Admins": "admin", "lpadmin": "user", "_lpadmin": "user", "staff": "user"} {
		if got := roleOf([]string{"users", group}, nil); got != want {
			t.Errorf("%s: got %s, want %s", group, got, want)
		}
	}
}
