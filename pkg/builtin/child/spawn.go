package child

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
	"avril/pkg/proctree"
)

// Command is a program to start.
type Command struct {
	File string
	// Argv starts with the name that the program sees as its own.
	Argv []string
	Cwd  *string
	// Env is laid over the file's environment, unless ClearEnv.
	Env      map[string]string
	ClearEnv bool
	Stdio    []Stdio
	// Detached makes the child lead a new session and process group.
	Detached bool
	UID, GID *uint32
}

// Child is a process that has started.
type Child struct {
	Handle op.Handle
	Pid    int
	// Pipes has a file descriptor for each "pipe" of Command.Stdio, and 0 elsewhere.
	Pipes []op.Handle
}

func spawn(h *op.Host, c Command) (Child, error) {
	env, dir := c.environment(h), h.Cwd()
	if c.Cwd != nil && *c.Cwd != "" {
		dir = h.Abs(*c.Cwd)
	}
	path, err := lookPath(c.File, env, dir)
	if denied := h.Caps.CheckRun(c.File, path); denied != nil {
		return Child{}, denied
	}
	p := &process{
		about:    fmt.Sprintf("child %.200q", strings.Join(c.Argv, " ")),
		detached: c.Detached,
		exited:   make(chan struct{}),
		outlives: func() bool { return !h.Testing && proctree.Supervised() },
	}
	if err == nil {
		err = p.start(h, &c, path, dir, env)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return Child{}, briefError(errno, "spawn "+c.File)
	} else if err != nil {
		return Child{}, err
	}
	op.State[started](h).pids.Store(p.pid, nil)
	return Child{h.Add(p), p.pid, p.pipes}, nil
}

func (c *Command) environment(h *op.Host) map[string]string {
	if c.ClearEnv {
		return c.Env
	}
	env := h.Env.All()
	maps.Copy(env, c.Env)
	return env
}

// lookPath is execvp's search, by the child's PATH and folder. exec.LookPath knows only this process's.
func lookPath(file string, env map[string]string, dir string) (string, error) {
	search, ok := env["PATH"]
	if !ok {
		search = "/usr/bin:/bin"
	}
	candidates := []string{file}
	if !strings.Contains(file, "/") {
		candidates = strings.Split(search, ":")
		for i, folder := range candidates {
			candidates[i] = filepath.Join(folder, file)
		}
	}
	missing := syscall.ENOENT
	for _, path := range candidates {
		if !filepath.IsAbs(path) {
			path = dir + "/" + path
		}
		if info, err := os.Stat(path); err != nil {
			continue
		} else if !info.IsDir() && unix.Access(path, unix.X_OK) == nil {
			return path, nil
		}
		missing = syscall.EACCES
	}
	return "", missing
}

func (p *process) start(h *op.Host, c *Command, path, dir string, env map[string]string) error {
	attr := &syscall.ProcAttr{Dir: dir, Sys: &syscall.SysProcAttr{Setsid: c.Detached}}
	for name, value := range env {
		attr.Env = append(attr.Env, name+"="+value)
	}
	slices.Sort(attr.Env)
	if c.UID != nil || c.GID != nil {
		attr.Sys.Credential = credential(c.UID, c.GID)
	}
	if !p.outlives() {
		dieWithParent(attr.Sys)
	}
	w := wiring{h: h, p: p}
	err := w.connect(c.Stdio)
	if err == nil {
		h.Spawned.Store(true)
		attr.Files = w.theirs
		// As in execvp, a program with no known format is a shell script.
		if err = startReaped(p, path, c.Argv, attr); errors.Is(err, syscall.ENOEXEC) {
			err = startReaped(p, "/bin/sh", append([]string{"/bin/sh", path}, c.Argv[1:]...), attr)
		}
	}
	w.release(err == nil)
	return err
}

func credential(uid, gid *uint32) *syscall.Credential {
	c := &syscall.Credential{Uid: uint32(os.Getuid()), Gid: uint32(os.Getgid()), NoSetGroups: os.Geteuid() != 0}
	if uid != nil {
		c.Uid = *uid
	}
	if gid != nil {
		c.Gid = *gid
	}
	return c
}
