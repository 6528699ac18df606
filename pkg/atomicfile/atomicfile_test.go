package atomicfile

import (
	"errors"
	"os"
	"testing"
)

func TestWriteDurableKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(
		os.WriteFile(dir+"/real", nil, 0o600), os.Symlink("real", dir+"/link"), WriteDurable(dir+"/link", []byte("new")),
	); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(dir + "/real")
	if info, err := os.Stat(dir + "/real"); err != nil || string(data) != "new" || info.Mode() != 0o600 {
		t.Fatalf("got %q, %v, %v", data, info, err)
	}
}

func TestFailureLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir+"/taken/file", nil); err != nil {
		t.Fatal(err)
	}
	err := Write(dir+"/taken", nil)
	if entries, _ := os.ReadDir(dir); err == nil || len(entries) != 1 {
		t.Fatalf("got %v, %v", entries, err)
	}
}
