package proctree

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// SampleInterval is how often Resident is worth its cost.
const SampleInterval = 10 * time.Millisecond

func becomeSubreaper() {
	// Where a sandbox refuses, process groups still catch all but daemons.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// children lists this process's children, zombies included. It asks the kernel
// about each id in /proc, because task/*/children is an optional feature.
func children() []int {
	if !waitable(unix.P_ALL, 0) {
		return nil
	}
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = proc.Close() }()
	names, _ := proc.Readdirnames(-1)
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && waitable(unix.P_PID, pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func waitable(idType, id int) bool {
	var info unix.Siginfo
	err := unix.Waitid(idType, id, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return !errors.Is(err, unix.ECHILD)
}

// Resident returns the bytes of a process's own memory that are in RAM, or 0 if unknown.
// Mapped files, such as the executable, are left out.
func Resident(pid int) int64 {
	statm, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
	fields := bytes.Fields(statm)
	if len(fields) < 3 {
		return 0
	}
	resident, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	shared, _ := strconv.ParseInt(string(fields[2]), 10, 64)
	return (resident - shared) * int64(os.Getpagesize())
}

// parentOf returns 0 if the process is gone.
func parentOf(pid int) int {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The fields follow the program's name, which may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}

func hasAvrilAbove() bool {
	self, _ := os.Stat("/proc/self/exe")
	for pid := os.Getppid(); pid > 0 && self != nil; pid = parentOf(pid) {
		if program, err := os.Stat("/proc/" + strconv.Itoa(pid) + "/exe"); err == nil && os.SameFile(self, program) {
			return true
		}
	}
	return false
}
