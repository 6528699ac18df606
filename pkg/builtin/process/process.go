// Package process holds the ops of node:process. What Node keeps for a process is kept here for a file.
package process

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"avril/pkg/capability"
	"avril/pkg/op"
	"avril/pkg/proctree"
)

// Ops lists the group.
func Ops() []op.Op {
	env := op.Needs(capability.Env)
	return []op.Op{
		op.Sync("identity", op.Pure(), identity),
		op.Sync("credentials", op.Pure(), credentials),
		op.Sync("usage", op.Pure(), usage),
		op.Sync("terminalSize", op.Pure(), terminalSize),
		op.Sync("cwd", op.Pure(), (*op.Host).Cwd),
		op.Sync("chdir", op.Needs(capability.Read), chdir),
		op.Sync("umask", op.Held(), umask),
		op.Sync("getEnv", env, getEnv),
		op.Sync("setEnv", env, setEnv),
		op.Sync("envNames", env, envNames),
		op.Sync("signalNumbers", op.Pure(), signalNumbers),
		op.Sync("catchSignal", op.Held(), catchSignal),
		op.Async("nextSignal", op.Held(), nextSignal),
		op.Sync("releaseSignal", op.Held(), releaseSignal),
	}
}

// Identity is what never changes for a file. Entry is empty for code on the command line.
type Identity struct {
	Pid, Ppid                       int
	Platform, Arch, ExecPath, Entry string
	Args                            []string
	Testing                         bool
	Version                         string
	NodeFlags                       []string
	// Channel leads to the parent that forked this program, or is 0.
	Channel       op.Handle
	Serialization string
}

var executable = sync.OnceValue(func() string {
	path, _ := os.Executable()
	return path
})

func identity(h *op.Host) Identity {
	arch := runtime.GOARCH
	if arch == "amd64" {
		arch = "x64"
	}
	l, entry := op.State[launch](h), h.Entry
	if l.Source != nil {
		entry = ""
	}
	return Identity{
		Pid: os.Getpid(), Ppid: os.Getppid(), Platform: runtime.GOOS, Arch: arch, ExecPath: executable(), Entry: entry,
		Args: h.Args, Testing: h.Testing, Version: Version, NodeFlags: l.NodeFlags,
		Channel: l.channel, Serialization: l.serialization,
	}
}

// Credentials are the ids that the process runs under.
type Credentials struct {
	UID, EUID, GID, EGID int
	Groups               []int
}

func credentials(*op.Host) (Credentials, error) {
	groups, err := os.Getgroups()
	return Credentials{os.Getuid(), os.Geteuid(), os.Getgid(), os.Getegid(), groups}, err
}

// Usage is what the process has consumed, with times in microseconds and Resident in bytes.
type Usage struct {
	UserCPUTime, SystemCPUTime, MaxRSS, Resident         int64
	MinorPageFault, MajorPageFault, FsRead, FsWrite      int64
	VoluntaryContextSwitches, InvoluntaryContextSwitches int64
}

func usage(*op.Host) (Usage, error) {
	var r syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &r)
	return Usage{
		r.Utime.Nano() / 1000, r.Stime.Nano() / 1000, r.Maxrss, proctree.Resident(os.Getpid()),
		r.Minflt, r.Majflt, r.Inblock, r.Oublock, r.Nvcsw, r.Nivcsw,
	}, err
}

// terminalSize gives columns and rows, or nothing. A test's output travels with its events, so it has no terminal.
func terminalSize(h *op.Host, fd int) []int {
	if h.Testing || fd > 2 {
		return nil
	}
	columns, rows, err := term.GetSize(fd)
	if err != nil {
		return nil
	}
	return []int{columns, rows}
}

func chdir(h *op.Host, dir string) error {
	path, err := h.Caps.CheckPath(capability.Read, h.Abs(dir), true)
	if err != nil {
		return err
	}
	if err = syscall.ENOENT; dir != "" {
		err = unix.Access(path+"/.", unix.X_OK)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return &os.LinkError{Op: "chdir", Old: h.Cwd(), New: dir, Err: err}
	}
	h.SetCwd(path)
	return nil
}

// savedMask puts the umask back when the file ends. The kernel has only one for a process, but files run in turn.
type savedMask struct {
	once sync.Once
	mask int
}

func (s *savedMask) Close() error {
	syscall.Umask(s.mask)
	return nil
}

func umask(h *op.Host, mask *int) int {
	old := syscall.Umask(0o077)
	saved := op.State[savedMask](h)
	saved.once.Do(func() { saved.mask = old })
	if mask == nil {
		mask = &old
	}
	syscall.Umask(*mask & int(fs.ModePerm))
	return old
}

func getEnv(h *op.Host, name string) (*string, error) {
	if err := h.Caps.CheckEnv(name); err != nil {
		return nil, err
	}
	if value, ok := h.Env.Get(name); ok {
		return &value, nil
	}
	return nil, nil
}

// setEnv deletes the variable when value is nil.
func setEnv(h *op.Host, name string, value *string) error {
	if err := h.Caps.CheckEnv(name); err != nil {
		return err
	}
	if value == nil {
		h.Env.Delete(name)
	} else {
		h.Env.Set(name, *value)
	}
	if name == "TZ" {
		return applyZone(h, value)
	}
	return nil
}

func envNames(h *op.Host) []string {
	names := slices.Sorted(maps.Keys(h.Env.All()))
	return slices.DeleteFunc(names, func(name string) bool { return h.Caps.CheckEnv(name) != nil })
}
