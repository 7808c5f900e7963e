package files

import (
	"os"
	"strings"
	"testing"
)

func TestWriteAtomic(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("target", "link"))
	check := func(text string, mode os.FileMode) {
		t.Helper()
		must(t, WriteAtomic("link", []byte(text), 0o600))
		got, _ := os.ReadFile("target")
		info, err := os.Lstat("target")
		must(t, err)
		if entries, _ := os.ReadDir("."); string(got) != text || info.Mode() != mode || len(entries) != 2 {
			t.Errorf("got %q with mode %v among %v", got, info.Mode(), entries)
		}
	}
	check("new", 0o600)
	must(t, os.Chmod("target", 0o775))
	check("again", 0o775)

	must(t, os.Mkdir("folder", 0o755))
	if err := WriteAtomic("folder", nil, 0o600); err == nil || !strings.Contains(err.Error(), "folder: not a regular file") {
		t.Errorf("got %v", err)
	}
}

func TestReadersNeverSeeAPart(t *testing.T) {
	path := t.TempDir() + "/file"
	data := make([]byte, 1<<20)
	must(t, WriteAtomic(path, data, 0o600))
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 10 && err == nil; i++ {
			err = WriteAtomic(path, data, 0o600)
		}
		done <- err
	}()
	for len(done) == 0 {
		if got, err := os.ReadFile(path); len(got) != len(data) {
			t.Errorf("read %d bytes: %v", len(got), err)
		}
	}
	must(t, <-done)
}
