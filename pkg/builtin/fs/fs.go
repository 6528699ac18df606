// Package fs holds the ops under node:fs and avril:fs.
//
// Nearly all of them are sync, also for the async APIs, which only deliver the result later: a call
// on a local file costs less than a hop between threads, and no guest code can run between a path's
// check and its use. Async ops are for what may take long: pipes, devices, flushes and whole trees.
package fs

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group.
func Ops() []op.Op {
	reads, writes := op.Needs(capability.Read), op.Needs(capability.Write)
	both, held := op.Needs(capability.Read, capability.Write), op.Held()
	return []op.Op{
		op.Sync("systemConstants", op.Pure(), systemConstants),
		op.Sync("tempRoot", op.Pure(), TempRoot),

		op.Sync("open", both, open),
		op.Async("openAsync", both, open),
		op.Sync("readSmall", reads, readSmall),
		op.Sync("writeWhole", writes, writeWhole),
		op.Sync("pathMayBlock", reads, pathMayBlock),

		op.Sync("mayBlock", held, mayBlock),
		op.Sync("read", held, read),
		op.Sync("readFull", held, readFull),
		op.Async("readAsync", held, readAsync),
		op.Sync("write", held, write),
		op.Async("readable", held, readable),
		op.Sync("readReady", held, readReady),
		op.Sync("writeReady", held, writeReady),
		op.Async("writeAsync", held, write),
		op.Sync("closeWrite", held, closeWrite),
		op.Sync("close", held, closeFile),
		op.Sync("fstat", held, fstat),
		op.Sync("ftruncate", held, ftruncate),
		op.Sync("fsync", held, fsync),
		op.Async("fsyncAsync", held, fsync),
		op.Sync("fchmod", writes, fchmod),
		op.Sync("fchown", writes, fchown),
		op.Sync("futimes", writes, futimes),

		op.Sync("stat", reads, statAs(capability.Read)),
		op.Sync("statDestination", writes, statAs(capability.Write)),
		op.Sync("statfs", reads, statfs),
		op.Sync("access", reads, access),
		op.Sync("readdir", reads, readdir),
		op.Sync("readlink", reads, readlink),
		op.Sync("realpath", reads, realpath),
		op.Sync("glob", reads, glob),
		op.Sync("globMatches", op.Pure(), globMatches),
		op.Sync("watch", reads, watch),
		op.Async("nextChange", held, nextChange),
		op.Sync("unwatch", held, unwatch),

		op.Sync("mkdir", writes, mkdir),
		op.Sync("mkdirs", writes, mkdirs),
		op.Sync("makeTemp", writes, MakeTemp),
		op.Sync("rmdir", writes, rmdir),
		op.Sync("unlink", writes, unlink),
		op.Sync("remove", writes, remove),
		op.Async("removeAsync", writes, removeAsync),
		op.Sync("symlink", writes, symlink),
		op.Sync("chmod", writes, chmod),
		op.Sync("chown", writes, chown),
		op.Sync("utimes", writes, utimes),
		op.Sync("rename", both, rename),
		op.Sync("link", both, link),
		op.Sync("copyFile", both, copyFile),
		op.Async("copyFileAsync", both, copyFile),
	}
}

// failed words a system error as Node does: with its name for the call, and the path as the guest typed it.
func failed(err error, call string, typed ...string) error {
	errno, ok := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, os.ErrClosed):
		return os.NewSyscallError(call, syscall.EBADF)
	case !ok:
		return err
	case len(typed) == 0:
		return os.NewSyscallError(call, errno)
	case len(typed) == 1:
		return &fs.PathError{Op: call, Path: typed[0], Err: errno}
	}
	return &os.LinkError{Op: call, Old: typed[0], New: typed[1], Err: errno}
}

// judge checks a guest's path and returns the one to operate on.
func judge(h *op.Host, kind capability.Kind, path string, follow bool) (string, error) {
	if path == "" {
		return "", syscall.ENOENT
	}
	return h.Caps.CheckPath(kind, h.Abs(path), follow)
}

// judgeTree is judge for an operation that affects all that lies below path.
func judgeTree(h *op.Host, path string, kinds ...capability.Kind) (resolved string, err error) {
	if path == "" {
		return "", syscall.ENOENT
	}
	for _, kind := range kinds {
		if resolved, err = h.Caps.CheckTree(kind, h.Abs(path)); err != nil {
			break
		}
	}
	return resolved, err
}

// onPath runs one system call on a judged path.
func onPath(h *op.Host, kind capability.Kind, call, path string, follow bool, do func(string) error) error {
	resolved, err := judge(h, kind, path, follow)
	if err == nil {
		err = do(resolved)
	}
	return failed(err, call, path)
}

// systemConstants holds the members of fs.constants that differ between systems.
func systemConstants(*op.Host) map[string]int {
	return map[string]int{
		"O_CREAT": syscall.O_CREAT, "O_EXCL": syscall.O_EXCL, "O_NOCTTY": syscall.O_NOCTTY,
		"O_TRUNC": syscall.O_TRUNC, "O_APPEND": syscall.O_APPEND, "O_DIRECTORY": syscall.O_DIRECTORY,
		"O_NOFOLLOW": syscall.O_NOFOLLOW, "O_SYNC": syscall.O_SYNC, "O_DSYNC": syscall.O_DSYNC,
		"O_NONBLOCK": syscall.O_NONBLOCK,
	}
}
