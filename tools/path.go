package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Inside follows the links in name, which need not exist, and returns where it
// leads relative to root. It is an error if that is not inside root.
func Inside(root, name string) (string, error) {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return "", fmt.Errorf("%q: ~ is not expanded; give a path inside %s", name, root)
	}
	realRoot, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	target, err := RealPath(realRoot, name)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(realRoot, target)
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%q is outside %s; give a path inside it, or set the tool's root", Shorten(name, 200), root)
	}
	return relative, nil
}

// RealPath resolves name from dir as the system would, also through dangling
// links and folders that do not exist yet. dir must hold no links.
func RealPath(dir, name string) (string, error) {
	const maxLinks, maxLength = 40, 4096
	if len(name) > maxLength || strings.ContainsRune(name, 0) {
		return "", fmt.Errorf("%q is not a valid path", Shorten(name, 60))
	}
	var parts []string
	push := func(path string) {
		volume := filepath.VolumeName(path)
		if path = filepath.ToSlash(path[len(volume):]); volume != "" || strings.HasPrefix(path, "/") {
			dir = volume + string(filepath.Separator)
		}
		parts = append(strings.Split(path, "/"), parts...)
	}
	push(name)
	// One part at a time: cleaning first would misread "link/..".
	for links := 0; len(parts) > 0; {
		next := filepath.Join(dir, parts[0])
		parts = parts[1:]
		info, err := os.Lstat(next)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return "", err
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			dir = next
			continue
		}
		if links++; links > maxLinks {
			return "", fmt.Errorf("%q leads through too many links", name)
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", err
		}
		push(target)
	}
	return dir, nil
}

var (
	secretNames = []string{
		".env", ".env.*", "*.env", ".envrc", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.tfstate", "*.tfvars",
		".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", "*_history",
		"credentials", "credentials.json", "credentials.toml", "secrets.json", "secrets.toml", "secrets.y*ml",
	}
	secretFolders = []string{".ssh", ".gnupg", ".aws", ".kube", ".docker", ".azure", ".password-store"}
	harmlessEnds  = []string{".example", ".sample", ".template", ".dist", ".pub"}
)

// likelySecret reports whether a file's path suggests that it holds credentials.
func likelySecret(path string) bool {
	parts := strings.Split(strings.ToLower(filepath.ToSlash(path)), "/")
	base := parts[len(parts)-1]
	if slices.Contains(harmlessEnds, filepath.Ext(base)) {
		return false
	}
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(secretFolders, part) }) ||
		len(parts) > 1 && parts[len(parts)-2] == "toolchat" && base == "keys.json" ||
		slices.ContainsFunc(secretNames, func(pattern string) bool {
			matched, _ := filepath.Match(pattern, base) // the patterns are well formed
			return matched
		})
}

// SecretIn is likelySecret for a path relative to root. Root's own name counts,
// once links are followed, since it may be ~/.ssh; the folders above it do not.
func SecretIn(root, relative string) bool {
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	return likelySecret(filepath.Join(filepath.Base(root), relative))
}

// asGiven is name relative to root with no link followed, or else its last part.
func asGiven(root, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(root, name)
	}
	if relative, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return filepath.Base(name)
}

// checkPaths confines the path arguments, and returns those that are likely secrets.
func checkPaths(call *Call) (secrets []string, err error) {
	for _, param := range call.Tool.Paths {
		for _, name := range call.Args.Strings(param) {
			found, err := Confine(call.Root(), name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", param, err)
			}
			secrets = append(secrets, found...)
		}
	}
	return secrets, nil
}

// Confine is an error unless name lies [Inside] root. If it is a likely secret, it returns where it leads.
func Confine(root, name string) (secret []string, err error) {
	target, err := Inside(root, name)
	if err == nil && (likelySecret(asGiven(root, name)) || SecretIn(root, target)) {
		return []string{target}, nil
	}
	return nil, err
}

// AskAbout makes a call ask if it touches likely secrets. "Always" then covers only those.
func (p *Plan) AskAbout(secrets []string) {
	if names := strings.Join(secrets, ", "); names != "" {
		p.Ask, p.Reason = max(p.Ask, AskUsually), cmp.Or(p.Reason, names+" may hold secrets")
		p.Covers = strings.TrimSpace(p.Covers + " " + names)
	}
}
