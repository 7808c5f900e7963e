package load

import (
	"os"
	"os/user"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Identity is who runs toolchat, and where. Expressions see it by its tags.
type Identity struct {
	User      string   `expr:"user"`
	Role      string   `expr:"role"` // "admin" or "user"
	Groups    []string `expr:"groups"`
	Workspace string   `expr:"workspace"`
}

// account is the user and their groups. The system may ask a server for those.
var account = sync.OnceValue(func() Identity {
	id := Identity{User: strconv.Itoa(os.Getuid())}
	var gids []string
	// By number: $USER is the user's to set.
	if found, err := user.LookupId(id.User); err == nil {
		id.User = found.Username
		gids, _ = found.GroupIds() // the process's own groups are still there
	} else if os.Getuid() < 0 { // Windows has no such numbers
		if found, err := user.Current(); err == nil {
			id.User = found.Username
			gids, _ = found.GroupIds()
		}
	}
	held, _ := os.Getgroups()
	for _, gid := range append(held, os.Getgid()) {
		gids = append(gids, strconv.Itoa(gid))
	}
	slices.Sort(gids)
	for _, gid := range slices.Compact(gids) {
		if group, err := user.LookupGroupId(gid); err == nil {
			id.Groups = append(id.Groups, group.Name)
		}
	}
	return id
})

func identify(adminGroups []string, workspace string) Identity {
	id := account()
	id.Role, id.Workspace = roleOf(id.Groups, adminGroups), workspace
	return id
}

func roleOf(groups, adminGroups []string) string {
	for _, group := range groups {
		lower := strings.ToLower(group)
		if adminGroups == nil && strings.Contains(lower, "admin") && !strings.Contains(lower, "lpadmin") || anyGlob(adminGroups, group) {
			return "admin"
		}
	}
	return "user"
}

func anyGlob(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // a malformed pattern matches only itself
		return matched || pattern == name
	})
}
