package proctree

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// SampleInterval is how often Resident is worth its cost.
const SampleInterval = 500 * time.Millisecond

// becomeSubreaper has no counterpart on macOS: a daemon whose parent has exited escapes.
func becomeSubreaper() {}

func children() []int {
	procs, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var pids []int
	for i := range procs {
		if int(procs[i].Eproc.Ppid) == os.Getpid() {
			pids = append(pids, int(procs[i].Proc.P_pid))
		}
	}
	return pids
}

// Resident returns the bytes of a process's memory that are in RAM, or 0 if unknown.
func Resident(pid int) int64 {
	out, _ := exec.Command("/bin/ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kb, _ := strconv.ParseInt(string(bytes.TrimSpace(out)), 10, 64)
	return kb << 10
}

// hasAvrilAbove is false, because no process on macOS can answer for another's orphans.
func hasAvrilAbove() bool { return false }
