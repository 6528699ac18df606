package proctree

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func sleeper(t *testing.T) int {
	t.Helper()
	cmd := exec.Command("sleep", "60")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd.Process.Pid
}

func TestKillsDaemonsAndOnlyItsOwn(t *testing.T) {
	older := sleeper(t)
	Adopt()
	spared, child := sleeper(t), sleeper(t)
	out, err := exec.Command("setsid", "sh", "-c", "setsid sleep 60 >/dev/null 2>&1 & echo $!").Output()
	if err != nil {
		t.Fatal(err)
	}
	daemon, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	KillDescendants(spared)
	for pid, want := range map[int]bool{older: true, spared: true, child: false, daemon: false} {
		if alive := syscall.Kill(pid, 0) == nil; alive != want {
			t.Errorf("process %d: alive is %v, want %v", pid, alive, want)
		}
	}
}

func TestResidentFollowsTouchedMemory(t *testing.T) {
	const size = 32 << 20
	before := Resident(os.Getpid())
	memory, err := syscall.Mmap(-1, 0, size, syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE|syscall.MAP_POPULATE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Munmap(memory) }()
	if grown := Resident(os.Getpid()) - before; grown < size*3/4 || grown > size*2 {
		t.Errorf("grew by %d, want about %d", grown, size)
	}
}
